"""The name of each measure. Stored models use these names, so none may change its meaning."""

from collections.abc import Callable
from functools import partial
from operator import and_, itemgetter, methodcaller, sub, xor
from typing import get_args

import regex

from smsfaq.pairs.features import alignment, sequences, sets, thesaurus
from smsfaq.pairs.features.representations import PARTS_OF_SPEECH
from smsfaq.pairs.features.wordnet import RELATIONS
from smsfaq.pairs.resources import Resources
from smsfaq.ragged import Floats
from smsfaq.reranker.features import clashes, overlap
from smsfaq.reranker.features.comparison import Comparison

Measure = Callable[[Comparison], Floats]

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

    def by_thesaurus(c: Comparison, name: str, relations: str, limit: int) -> Floats:
        measure = thesaurus.WORD_MEASURES[name]
        return thesaurus.matrix_similarity(c, resources.wordnet, measure, relations, limit)

    def by_alignment(c: Comparison, name: str) -> Floats:
        return alignment.alignment(c, resources.encoder, alignment.SUMMARIES[name])

    return {
        "cosine": overlap.cosine,
        "coverage": overlap.message_coverage,
        "gap": overlap.message_gap,
        "negation": clashes.negation,
        "jaccard": partial(sets.shared_ratio, whole="union"),
        "soft_tfidf": sets.soft_tfidf,
        "bm25": partial(sets.bm25, mean_length=mean_length),
        "differing_idf": sets.differing_idf,
        "learnt": lambda c: sets.weighted_cues(c, resources.word_weights),
        "lcs": sequences.common_subsequence,
        "ncd": sequences.compression_distance,
        "meteor": sequences.meteor,
        "wer": sequences.word_error_rate,
        "ter": sequences.translation_error_rate,
        "addition": sequences.longest_addition,
        "message_length": partial(sets.length, side="message", size=bool),
        "text_length": partial(sets.length, side="text", size=bool),
        "message_characters": partial(sets.length, side="message", size=len),
        "text_characters": partial(sets.length, side="text", size=len),
        "vector_cosine": lambda c: alignment.vector_cosine(c, resources.encoder),
        **{name: partial(by_alignment, name=name) for name in alignment.SUMMARIES},
        **{name: partial(sequences.unmatched_runs, summary=_RUNS[name]) for name in _RUNS},
        **{f"bleu{order}": partial(sequences.bleu, order=order) for order in (3, 6, 9)},
        **{
            f"unmatched_{name}": partial(sets.count, among=sub, kind=_KINDS[name])
            for name in _KINDS
        },
        **{f"shared_{name}": partial(sets.count, among=and_, kind=_KINDS[name]) for name in _KINDS},
        **{
            f"{size}grams_of_{whole}": partial(sets.shared_ratio, whole=whole, size=size)
            for size in (1, 2, 3)
            for whole in get_args(sets.Whole)
        },
        **{
            f"differing_{part}": partial(
                sets.count, among=xor, kind=methodcaller("endswith", f"/{part}")
            )
            for part in PARTS_OF_SPEECH
        },
        **{
            f"{name}_{relations}_{label}": partial(
                by_thesaurus, name=name, relations=relations, limit=limit
            )
            for name in thesaurus.WORD_MEASURES
            for relations in RELATIONS
            for label, limit in PATH_LIMITS.items()
        },
    }
