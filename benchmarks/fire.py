"""FIRE 2011 English: smsfaq, its stages switched off in turn, the paper's system and the peers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from smsfaq import Index, LabelledMessage, Outcome
from smsfaq.cores import in_batches
from smsfaq.eval.metrics import Evaluation, evaluate
from smsfaq.pairs.extractor import Extractor
from smsfaq.pairs.feature_sets import AMARAL
from smsfaq.pairs.resources import Resources
from smsfaq.pairs.selection import cross_validated, forward
from smsfaq.readers import read_faq, read_messages
from smsfaq.text.normalizer import Reading
from smsfaq.text.tokens import tokenize

from .amaral_faq import rank_like_amaral
from .table import header, row

_COLUMNS = ("P@1", "P@5", "First", "MRR", "FIRE MRR", "Right", "Rejected", "Wrong answers")
_AMARAL_RIGHT = 509


def _row(name: str, e: Evaluation) -> None:
    counts = (e.in_domain_correct, e.out_of_domain_correct, e.wrong_answers)
    row(name, e.p_at_1, e.p_at_5, e.first, e.mrr, e.mrr_fire, *counts)


def product(data: Path) -> None:
    """Print smsfaq's figures before and after training, and those that compare with the paper."""
    fire = data / "fire"
    header("FIRE 2011 English", "System", *_COLUMNS)
    with TemporaryDirectory() as folder:
        index = Index.build(fire / "eng-faq.xml", folder)
        _row("smsfaq, no labels", index.evaluate(fire / "eng-test.xml"))
        report = index.train(fire / "eng-train.xml")
        results = list(index.outcomes(index.labelled(fire / "eng-test.xml")))
    _row("smsfaq, trained", evaluation := evaluate(results, {}))
    hard = [(message, outcome) for message, outcome in results if "_C" in message.id]
    _row(f"The same, on the {len(hard)} `_C` messages", evaluate(hard, {}))
    _row(f"The same, stopped at {_AMARAL_RIGHT} right", evaluate(_at_coverage(results), {}))
    print(f"\n{report.summary()}\n95% intervals: {evaluation.intervals}")


def _at_coverage(
    results: Sequence[tuple[LabelledMessage, Outcome]],
) -> Iterator[tuple[LabelledMessage, Outcome]]:
    """Answer in order of score until as many are right as in Amaral's paper."""
    ordered = sorted(results, key=lambda r: -r[1].matches[0].score if r[1].matches else 0)
    rights = (any(m.id in message.matches for m in o.matches[:1]) for message, o in ordered)
    for (message, outcome), before in zip(ordered, accumulate(rights, initial=0), strict=False):
        decision = "answer" if before < _AMARAL_RIGHT else "reject"
        yield message, Outcome("", "", decision, outcome.matches)


def ablation(data: Path) -> None:
    """Test with no labels, and with each stage swapped for one that does nothing."""
    fire = data / "fire"
    messages = read_messages(fire / "eng-test.xml")
    with TemporaryDirectory() as folder:
        no_encoder = Index.build(fire / "eng-faq.xml", folder, encoder="none").current().pipeline
    with TemporaryDirectory() as folder:
        whole = Index.build(fire / "eng-faq.xml", folder).current().pipeline

    def as_typed(texts: Sequence[str]) -> list[list[Reading]]:
        return [[Reading.literal(words)] if words else [] for words in map(tokenize, texts)]

    def without_vectors(readings, encodings, hits, domain):
        found = whole.gather(readings, [None] * len(readings), hits, domain)
        return [replace(c, encoded=e) for c, e in zip(found, encodings, strict=True)]

    pipelines = {
        "Normaliser": replace(whole, read=as_typed),
        "Second reading": replace(whole, reread=lambda readings, _: readings),
        "BM25": replace(whole, search=lambda readings, _: [[] for _ in readings]),
        "Vector search": replace(whole, gather=without_vectors),
        "Encoder": no_encoder,
    }
    header("FIRE 2011 English, ablation", "Switched off", *_COLUMNS)
    for name, pipeline in pipelines.items():
        outcomes = in_batches(pipeline.answer, (message.text for message in messages))
        _row(name, evaluate(zip(messages, outcomes, strict=True), {}))


def selection(data: Path) -> None:
    """Ask whether any of Amaral's 79 features adds to the reranker, on the training messages."""
    entries = read_faq([data / "fire/eng-faq.xml"])
    extractor = Extractor.fit(AMARAL, Resources(), (w for e in entries for w in e.wordings))
    with TemporaryDirectory() as folder:
        pipeline = Index.build(entries, folder).current().pipeline
    tables, labels = [], []
    for message in read_messages(data / "fire/eng-train.xml"):
        if not (outcome := pipeline.answer([message.text])[0]).matches:
            continue
        best = outcome.matches[:3]
        scores = logit(np.clip([match.score for match in best], 1e-4, 1 - 1e-4))
        features = extractor.compare(outcome.normalized, [match.question for match in best])
        tables.append(np.column_stack([scores, features]))
        labels += [match.id in message.matches for match in best]
    quality = cross_validated(LogisticRegression(), scale(np.vstack(tables)), np.array(labels, int))

    def with_reranker(columns: list[int]) -> float:
        # A feature must pay a toll for its time, or selection would go on adding noise.
        return quality([0, *(column + 1 for column in columns)]) - 0.002 * len(columns)

    chosen = forward(with_reranker, len(AMARAL))
    header("Amaral's features on top of the reranker", "Added", "Minus the Brier loss")
    row("None", quality([0]))
    for count, column in enumerate(chosen, 1):
        row(AMARAL[column], quality([0, *(c + 1 for c in chosen[:count])]))


def amaral(data: Path) -> None:
    """Print the figures of the paper's system, at its own threshold."""
    from .peers import score_rankings

    entries = read_faq([data / "fire/eng-faq.xml"])
    train, test = (read_messages(data / f"fire/eng-{part}.xml") for part in ("train", "test"))
    header("FIRE 2011 English, the paper's system", "System", *_COLUMNS)
    _row("Amaral's method", score_rankings(test, rank_like_amaral(entries, train, test), 0.5))


def peers(data: Path) -> None:
    """Print the peers' figures, each at its best threshold."""
    from .peers import Peers

    entries, test = read_faq([data / "fire/eng-faq.xml"]), read_messages(data / "fire/eng-test.xml")
    header("FIRE 2011 English, peers", "System", *_COLUMNS)
    for name, evaluation in Peers(entries, test).evaluations(with_cross_encoder=True).items():
        _row(name, evaluation)
