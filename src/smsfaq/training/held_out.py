"""Ask the labelled messages, with and without the other labels as further wordings."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from smsfaq.cores import in_batches
from smsfaq.encoders import Encoder, load_encoder
from smsfaq.encoders.encoded import Encoded
from smsfaq.errors import InputError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.corpus import Corpus
from smsfaq.pipeline import Pipeline
from smsfaq.progress import track
from smsfaq.ragged import Floats, Ints
from smsfaq.reading.messages import normalize
from smsfaq.records import LabelledMessage
from smsfaq.reranker.extraction import extract_features
from smsfaq.reranker.fitting import Bools, TrainingSet
from smsfaq.reranker.model import shipped_reranker
from smsfaq.text.tokens import tokenize

_FOLDS = 5
_SPARSE = 0.1
_LEAST_UNANSWERABLE = 0.3

_Question = tuple[LabelledMessage, bool]
"""A labelled message, and whether to withhold its entry."""
_Row = tuple[Floats, Bools, bool]


@dataclass(frozen=True)
class HeldOut:
    """The rows start with those of `tried` messages. Those of withheld entries follow."""

    examples: list[LabelledMessage]
    """The labelled messages that have words, normalised."""
    tried: list[LabelledMessage]
    """Those of them that stand for new messages."""
    folds: Ints
    plain: TrainingSet | None
    with_examples: TrainingSet | None
    """Each message met the examples of the other folds only."""


class _RememberingEncoder:
    """Each message is asked several times."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._encoded: dict[str, Encoded] = {}

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        new = [text for text in texts if text not in self._encoded]
        self._encoded.update(zip(new, self._encoder.encode(new), strict=True))
        return [self._encoded[text] for text in texts]


def ask_held_out(contents: Contents, labels: Sequence[LabelledMessage]) -> HeldOut:
    """Gather the features that the shipped model uses, for every labelled message."""
    encoder = load_encoder(contents.encoder)
    remembering = encoder and _RememberingEncoder(encoder)

    def pipeline_with(examples: Sequence[LabelledMessage]) -> Pipeline:
        return Pipeline.assemble(contents.corpus(examples), remembering)

    pipeline = pipeline_with([])
    worded = [
        (label, text) for label in labels if (text := normalize(pipeline.corpus, label.text).text)
    ]
    if not worded:
        raise InputError(
            "No labelled message has both words and a usable label. Check the columns and the ids."
        )
    examples = [replace(label, text=text) for label, text in worded]
    fair = _fair_sample(examples, [label for label, _ in worded], pipeline.corpus)
    tried = [examples[number] for number in fair]
    if not tried:
        return HeldOut(examples, tried, np.zeros(0, np.intp), None, None)
    numbers = [*fair, *(fair[at] for at in _to_withhold(tried))]
    asked = [(worded[number][0], at >= len(tried)) for at, number in enumerate(numbers)]
    example_folds = _folds(examples, len(contents.entries))
    folds = example_folds[numbers]

    plain = list(track(in_batches(partial(_rows, pipeline), asked), len(asked), "Asking"))
    with_examples: dict[int, _Row] = {}
    for fold in track(set(folds), len(set(folds)), "Cross-validating"):
        pipeline = pipeline_with(
            [e for e, own in zip(examples, example_folds, strict=True) if own != fold]
        )
        held_out = np.flatnonzero(folds == fold).tolist()
        rows = _rows(pipeline, [asked[at] for at in held_out])
        with_examples.update(zip(held_out, rows, strict=True))
    in_order = [with_examples[at] for at in range(len(asked))]
    return HeldOut(
        examples, tried, folds, TrainingSet.collect(plain), TrainingSet.collect(in_order)
    )


def _fair_sample(
    examples: Sequence[LabelledMessage], labels: Sequence[LabelledMessage], corpus: Corpus
) -> list[int]:
    """Leave out the messages that the FAQ has as wordings, which say nothing about new ones.

    As large a share of the unanswerable ones goes too, or the rest would teach only rejection.
    """
    wordings = corpus.entries_by_tokens
    is_new = [
        not any(tuple(tokenize(message.text)) in wordings for message in pair)
        for pair in zip(examples, labels, strict=True)
    ]
    answerable = [n for n, example in enumerate(examples) if example.matches]
    new = [n for n in answerable if is_new[n]]
    others = [n for n, example in enumerate(examples) if is_new[n] and not example.matches]
    kept = round(len(others) * len(new) / len(answerable)) if answerable else len(others)
    return sorted([*new, *(others[n * len(others) // kept] for n in range(kept))])


def _folds(examples: Sequence[LabelledMessage], entries: int) -> Ints:
    """Keep together the copies of a message, or each would vouch for the other.

    If the labels touch only a small part of the FAQ, most later messages will be about entries
    that have none. All the messages of an entry then stay together, to try just that.
    """
    labelled = {match for example in examples for match in example.matches}
    is_sparse = len(labelled) < _SPARSE * entries
    keys = (min(e.matches) if is_sparse and e.matches else e.text for e in examples)
    return np.array([zlib.crc32(key.encode()) % _FOLDS for key in keys])


def _to_withhold(examples: Sequence[LabelledMessage]) -> list[int]:
    """Pick messages to ask again without their entry, if too few labels teach rejection."""
    answerable = [number for number, example in enumerate(examples) if example.matches]
    wanted = len(answerable) * _LEAST_UNANSWERABLE / (1 - _LEAST_UNANSWERABLE)
    lacking = round(wanted) - (len(examples) - len(answerable))
    return [answerable[n * len(answerable) // lacking] for n in range(lacking)]


def _rows(pipeline: Pipeline, asked: Sequence[_Question]) -> list[_Row]:
    corpus, rows = pipeline.corpus, []
    features = shipped_reranker(has_encoder=corpus.space is not None).features
    found = pipeline.candidates([normalize(corpus, label.text) for label, _ in asked])
    for (label, withhold), candidates in zip(asked, found, strict=True):
        entries = candidates.entries
        is_right = np.array([corpus.entries[entry].id in label.matches for entry in entries])
        is_other = ~np.isin(corpus.duplicates[entries], corpus.duplicates[entries[is_right]])
        if is_withheld := withhold and bool((entries[is_other] < corpus.shown).any()):
            entries, is_right = entries[is_other], is_right[is_other]
        evidence = extract_features(replace(candidates, entries=entries), corpus)
        table, shown = evidence.table(features), entries < corpus.shown
        rows.append((table, is_right[shown], bool(label.matches) and not is_withheld))
    return rows
