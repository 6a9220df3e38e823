"""Other FAQs with no labels, and the normaliser on real SMS."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from rapidfuzz.distance import Levenshtein

from smsfaq import Index, normalize
from smsfaq.eval.metrics import evaluate
from smsfaq.readers import read_faq, read_messages

from .table import header, row

_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SETS = {
    "sofmattress": ("sofmattress/faq.csv", "sofmattress/test.csv", "en"),
    "curekart": ("curekart/faq.csv", "curekart/test.csv", "en"),
    "deepset-en": ("deepset-en/faq.csv", "deepset-en/test.csv", "en"),
    "FIRE Hindi": ("fire/hin-faq.xml", "fire/hin-queries.xml", "hi"),
}
_FIRE = {"FIRE English": ("fire/eng-faq.xml", "fire/eng-test.xml", "en")}
_MEASURES = {
    "first": "First",
    "p_at_1": "P@1",
    "reached": "Reached",
    "unanswerable_shown": "Unanswerable shown",
    "direct_right": "Direct right",
    "wrong_share": "Wrong share",
}


def no_labels(data: Path) -> None:
    """Print each set's figures with default settings: whole, and for its even rows alone."""
    header("No labels (whole set, unread half)", "Set", *_MEASURES.values())
    for name, (faq, test, language) in (_SETS | _FIRE).items():
        written = (data / faq).with_name("written.csv")
        for wordings in [None, *[written] * written.exists()]:
            with TemporaryDirectory() as folder:
                index = Index.build(data / faq, folder, language=language, wordings=wordings)
                results = list(index.outcomes(index.labelled(data / test)))
            parts = [results, *[results[1::2]] * written.exists()]
            evaluations = [evaluate(part, {}) for part in parts]
            cells = (", ".join(f"{getattr(e, key):.3f}" for e in evaluations) for key in _MEASURES)
            row(name + ", with written wordings" * bool(wordings), *cells)


def peers(data: Path) -> None:
    """Print the best figures that any peer gets on each of the smaller sets."""
    from .peers import Peers

    header("Best peer", "Set", "First", "P@1")
    for name, (faq, test, language) in _SETS.items():
        rivals = Peers(read_faq([data / faq]), read_messages(data / test, language))
        theirs = rivals.evaluations(with_cross_encoder=False).values()
        row(name, max(e.first for e in theirs), max(e.p_at_1 for e in theirs))


def multilingual(data: Path) -> None:
    """Print FIRE's Hindi and English-to-Hindi tasks with a multilingual encoder."""
    header("Hindi FAQ, multilingual encoder", "Messages", "First", "P@1", "MRR")
    with TemporaryDirectory() as folder:
        index = Index.build(data / "fire/hin-faq.xml", folder, language="hi", encoder=_MULTILINGUAL)
        for name, file in [("Hindi", "hin-queries"), ("English", "eng-to-hin-queries")]:
            evaluation = index.evaluate(data / f"fire/{file}.xml")
            row(name, evaluation.first, evaluation.p_at_1, evaluation.mrr)


def normalizer(data: Path) -> None:
    """Print word errors against the standard English of real SMS, with no FAQ."""
    pairs = pd.read_csv(data / "nus-sms/pairs.csv", keep_default_na=False)
    standard = list(map(_words, pairs["english"]))
    header("Normaliser on NUS SMS", "Text", "Word errors")
    for name, texts in [
        ("SMS, untouched", pairs["sms"]),
        ("SMS, normalised", map(normalize, pairs["sms"])),
        ("Standard English, normalised", map(normalize, pairs["english"])),
    ]:
        errors = sum(map(Levenshtein.distance, map(_words, texts), standard, strict=True))
        row(name, errors / sum(map(len, standard)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))
