"""The tables of Loukachevitch, Shevelev and Mozharova on ParaPhraser."""

from itertools import product

from benchmarks.pairs_corpus import PairCorpus, cell
from benchmarks.table import header, row
from smsfaq.pairs.feature_sets import LOUKACHEVITCH, PARTS, RETRIEVAL, STRINGS
from smsfaq.pairs.features.thesaurus import WORD_MEASURES
from smsfaq.pairs.features.wordnet import RELATIONS
from smsfaq.pairs.learners import new_learner
from smsfaq.pairs.measures import PATH_LIMITS
from smsfaq.pairs.selection import cross_validated

# F1 at the best path limit, that limit, and F1 with no limit; for two classes and for three.
_ONE_FEATURE = [
    ("0.784 (6)", "0.541 (3)"),
    ("0.788 (5)", "0.545 (5)"),
    ("0.789 (5)", "0.549 (5)"),
    ("0.784 (3)", "0.542 (5)"),
    ("0.788 (4)", "0.543 (4)"),
    ("0.788 (5)", "0.542 (2)"),
    ("0.795 (2) / 0.747", "0.545 (2) / 0.358"),
    ("0.794 (2) / 0.749", "0.555 (2) / 0.345"),
    ("0.799 (2) / 0.750", "0.551 (2) / 0.346"),
    ("0.796 (3) / 0.791", "0.562 (2) / 0.554"),
    ("0.795 (2) / 0.787", "0.560 (3) / 0.540"),
    ("0.796 (2) / 0.787", "0.564 (3) / 0.542"),
]
_ABLATION = [
    ("Strings", STRINGS, "0.738 / 0.790", "0.600 / 0.579"),
    ("+ BM25 and IDF", STRINGS + RETRIEVAL, "0.741 / 0.792", "0.610 / 0.590"),
    ("+ parts of speech", STRINGS + RETRIEVAL + PARTS, "0.744 / 0.793", "0.611 / 0.590"),
    ("+ two thesaurus features", LOUKACHEVITCH, "0.773 / 0.817", "0.626 / 0.609"),
]
_LEARNERS = {
    "linear-svm": ("0.614 / 0.581", "0.616 / 0.585"),
    "rbf-svm": ("0.605 / 0.576", "0.596 / 0.573"),
    "random-forest": ("0.567 / 0.546", "0.626 / 0.609"),
    "gradient-boosting": ("0.609 / 0.591", "0.619 / 0.599"),
}
_BOTH_TASKS = ("Two classes: paper", "Here", "Three classes: paper", "Here")


def one_feature(corpus: PairCorpus) -> None:
    """A linear SVM on each thesaurus feature, with the path limit chosen by cross-validation."""
    kinds = list(product(WORD_MEASURES, RELATIONS))
    corpus.rows([name for kind in kinds for name in _by_limit(*kind).values()])

    def here(kind: tuple[str, str], classes: int) -> str:
        names = _by_limit(*kind)
        rows = corpus.rows(list(names.values()))[0]
        quality = cross_validated(new_learner("linear-svm"), rows, corpus.labels(classes))
        limit = max(enumerate(names), key=lambda item: quality([item[0]]))[1]
        best, full = (corpus.test([names[n]], "linear-svm", classes).f1 for n in (limit, "full"))
        return f"{best:.3f} ({limit}) / {full:.3f}"

    header("One thesaurus feature", "Measure", "Relations", *_BOTH_TASKS)
    for kind, (two, three) in zip(kinds, _ONE_FEATURE, strict=True):
        row(*kind, two, here(kind, 2), three, here(kind, 3))


def ablation(corpus: PairCorpus) -> None:
    """A tuned random forest on more and more of the features."""
    header("Feature ablation", "Features", *_BOTH_TASKS)
    for title, names, two, three in _ABLATION:
        here = [cell(corpus.test(names, "random-forest", n, tune=True)) for n in (2, 3)]
        row(title, two, here[0], three, here[1])


def learners(corpus: PairCorpus) -> None:
    """Three classes, with default and tuned settings."""
    header("Learners", "Learner", "Default: paper", "Here", "Tuned: paper", "Here")
    for name, (default, tuned) in _LEARNERS.items():
        here = [cell(corpus.test(LOUKACHEVITCH, name, 3, tune=tune)) for tune in (False, True)]
        row(name, default, here[0], tuned, here[1])


def _by_limit(measure: str, relations: str) -> dict[str, str]:
    return {limit: f"{measure}_{relations}_{limit}:tagged" for limit in PATH_LIMITS}
