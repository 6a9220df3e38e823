"""The name of each measure. Stored models use these names, so none may change its meaning."""

from collections.abc import Callable
from functools import partial
from itertools import product
from operator import and_, itemgetter, methodcaller, sub, xor
from typing import get_args

import numpy as np
import regex
from rapidfuzz.distance import LCSseq

from smsfaq.pairs.features import alignment, sequences, sets, ter, thesaurus
from smsfaq.pairs.features.representations import PARTS_OF_SPEECH
from smsfaq.pairs.features.wordnet import RELATIONS
from smsfaq.pairs.resources import Resources
from smsfaq.ragged import Floats
from smsfaq.reranker.features import clashes, overlap
from smsfaq.reranker.features.comparison import Comparison

Measure = Callable[[Comparison], Floats]
"""Gives a value for each text that a message is compared with."""

LEARNT = "learnt:stems"
"""The one feature that is fitted to the labels, by `word_weights`."""

PATH_LIMITS = {**{str(limit): limit for limit in range(2, 7)}, "full": thesaurus.LONGEST_PATH}

_KINDS: dict[str, Callable[[str], object]] = {
    "units": bool,
    "numbers": regex.compile(r"\d").search,
    "names": regex.compile(r"\p{Lu}").match,
    "quotes": regex.compile(r'["«»“”]').match,
}
_RUNS: dict[str, Callable[[list[int]], int]] = {
    "longest_run": max,
    "second_run": lambda runs: sorted([0, *runs])[-2],
    "runs": lambda runs: sum(map(bool, runs)),
    "opening_run": itemgetter(0),
    "closing_run": itemgetter(-1),
}


def measures(resources: Resources, mean_length: float = 1) -> dict[str, Measure]:
    """Return every measure by name. `mean_length` is that of the training texts, in units."""
    plain = _unweighted_measures(resources)
    return {
        "cosine": overlap.cosine,
        "coverage": overlap.message_coverage,
        "gap": overlap.message_gap,
        "negation": clashes.negation,
        "soft_tfidf": sets.soft_tfidf,
        "bm25": partial(sets.bm25, mean_length=mean_length),
        "differing_idf": sets.differing_idf,
        **{name: partial(_for_each_text, measure) for name, measure in plain.items()},
    }


def _for_each_text(measure: Callable[[list[str], list[str]], float], c: Comparison) -> Floats:
    return np.array([measure(c.message.units, text) for text in c.texts], np.float32)


def _unweighted_measures(resources: Resources) -> dict[str, Callable[..., float]]:
    """Return the measures that need only the message's units and one text's, and no IDF."""

    # These wrappers put off loading the thesaurus and the encoder until a feature needs them.
    def with_wordnet(measure: Callable[..., float], *settings: object) -> Callable[..., float]:
        return lambda message, text: measure(message, text, resources.wordnet, *settings)

    def with_encoder(measure: Callable[..., float], *settings: object) -> Callable[..., float]:
        return lambda message, text: measure(message, text, resources.encoder, *settings)

    table: dict[str, Callable[..., float]] = {
        "jaccard": partial(sets.shared_ratio, whole="union"),
        "learnt": lambda one, other: sets.summed_word_weights(one, other, resources.word_weights),
        "lcs": LCSseq.similarity,
        "ncd": sequences.compression_distance,
        "meteor": sequences.meteor,
        "wer": sequences.word_error_rate,
        "ter": ter.translation_edit_rate,
        "addition": sequences.longest_addition,
        "message_length": lambda message, _: len(message),
        "text_length": lambda _, text: len(text),
        "message_characters": lambda message, _: sum(map(len, message)),
        "text_characters": lambda _, text: sum(map(len, text)),
        "vector_cosine": with_encoder(alignment.vector_cosine),
    }
    for name, summary in alignment.SUMMARIES.items():
        table[name] = with_encoder(alignment.alignment, summary)
    for name, of_runs in _RUNS.items():
        table[name] = partial(sequences.unmatched_runs, summary=of_runs)
    for order in (3, 6, 9):
        table[f"bleu{order}"] = partial(sequences.bleu, order=order)
    for name, kind in _KINDS.items():
        table[f"unmatched_{name}"] = partial(sets.count, among=sub, kind=kind)
        table[f"shared_{name}"] = partial(sets.count, among=and_, kind=kind)
    for size, whole in product((1, 2, 3), get_args(sets.Whole)):
        table[f"{size}grams_of_{whole}"] = partial(sets.shared_ratio, whole=whole, size=size)
    for part in PARTS_OF_SPEECH:
        is_part = methodcaller("endswith", f"/{part}")
        table[f"differing_{part}"] = partial(sets.count, among=xor, kind=is_part)
    for name, relations, label in product(thesaurus.WORD_MEASURES, RELATIONS, PATH_LIMITS):
        settings = (name, relations, PATH_LIMITS[label])
        table[f"{name}_{relations}_{label}"] = with_wordnet(thesaurus.matrix_similarity, *settings)
    return table
