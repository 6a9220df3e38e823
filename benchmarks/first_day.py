"""Other FAQs with no labels, what a few labels add, and the normaliser on real SMS."""

import random
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from smsfaq import Index, normalize

from .table import header, row

_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SETS = {
    "sofmattress": ("sofmattress/faq.csv", "sofmattress/test.csv", "en"),
    "curekart": ("curekart/faq.csv", "curekart/test.csv", "en"),
    "deepset-en": ("deepset-en/faq.csv", "deepset-en/test.csv", "en"),
    "FIRE Hindi": ("fire/hin-faq.xml", "fire/hin-queries.xml", "hi"),
}


def no_labels(data: Path) -> None:
    """Print each set's figures with default settings, beside those of its best peers."""
    from .peers import Peers

    header("No labels", "Set", "First", "P@1", "Wrong answers", "Best peer's first", "Its P@1")
    for name, (faq, test, language) in _SETS.items():
        with TemporaryDirectory() as folder:
            index = Index.build(data / faq, folder, language=language)
            ours, messages = index.evaluate(data / test), index.labelled(data / test)
            peers = Peers(list(index.entries.values()), messages)
        theirs = peers.evaluations(with_cross_encoder=False).values()
        best = max(e.first for e in theirs), max(e.p_at_1 for e in theirs)
        row(name, ours.first, ours.p_at_1, f"{ours.wrong_answers} of {ours.messages}", *best)


def multilingual(data: Path) -> None:
    """Print FIRE's Hindi and English-to-Hindi tasks with a multilingual encoder."""
    header("Hindi FAQ, multilingual encoder", "Messages", "First", "P@1", "MRR")
    with TemporaryDirectory() as folder:
        index = Index.build(data / "fire/hin-faq.xml", folder, language="hi", encoder=_MULTILINGUAL)
        for name, file in [("Hindi", "hin-queries"), ("English", "eng-to-hin-queries")]:
            evaluation = index.evaluate(data / f"fire/{file}.xml")
            row(name, evaluation.first, evaluation.p_at_1, evaluation.mrr)


def learning_curve(data: Path) -> None:
    """Train on draws from one half of a set's messages, and print P@1 on the other half."""
    counts = (0, 30, 100, 300, 1000)
    header("Learning curve (P@1)", "Set", *(f"{count:,} labels" for count in counts))
    sets = {name: paths for name, paths in _SETS.items() if paths[2] == "en"}
    sets["FIRE English"] = ("fire/eng-faq.xml", "fire/eng-test.xml", "en")
    for name, (faq, test, _) in sets.items():
        with TemporaryDirectory() as folder:
            index = Index.build(data / faq, folder)
            messages = list(index.labelled(data / test))
            random.Random(0).shuffle(messages)
            pool, held_out = messages[::2], messages[1::2]
            cells: list[object] = [index.evaluate(held_out).p_at_1]
            for count in counts[1:]:
                figures = []
                for seed in range(1 if len(pool) > 1000 else 3) if count <= len(pool) else ():
                    index.train(random.Random(seed).sample(pool, count), fresh=True)
                    figures.append(index.evaluate(held_out).p_at_1)
                cells.append(float(np.mean(figures)) if figures else "")
        row(name, *cells)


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
