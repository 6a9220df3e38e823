"""The named selections from the feature library."""

from collections.abc import Iterable

from smsfaq.encoders import NO_ENCODER
from smsfaq.pairs.features.alignment import SUMMARIES
from smsfaq.pairs.features.representations import PARTS_OF_SPEECH
from smsfaq.pairs.measures import LEARNT
from smsfaq.pairs.resources import CLUSTERED, DEFAULT_PAIR_ENCODER, Resources


def cross(measures: Iterable[str] | str, representations: str, ways: str = "") -> tuple[str, ...]:
    """Name every measure on every representation, with each suffix in `ways` (low, high)."""
    return tuple(
        f"{measure}:{representation}:{way}".rstrip(":")
        for measure in (measures.split() if isinstance(measures, str) else measures)
        for representation in representations.split()
        for way in ways.split() or [""]
    )


_WORDS = f"tokens lemmas stems {' '.join(CLUSTERED)} metaphone"
_BOTH = "low high"

AMARAL = (
    *cross("cosine jaccard", f"{_WORDS} trigrams"),
    *cross("soft_tfidf", "tokens lemmas stems"),
    *cross("message_length text_length message_characters text_characters", "tokens"),
    *cross("lcs ncd bleu3 bleu6 bleu9 meteor wer ter", _WORDS),
)

STRINGS = (
    *cross("1grams_of_union 1grams_of_message 1grams_of_text", "bigrams trigrams"),
    *cross([f"{n}grams_of_{of}" for n in "123" for of in ("union", "message", "text")], "lemmas"),
)
RETRIEVAL = cross("bm25 differing_idf", "lemmas")
PARTS = cross([f"differing_{part}" for part in PARTS_OF_SPEECH], "tagged")
THESAURUS = cross("lch_hypernyms_2 lch_wholes_2", "tagged")
LOUKACHEVITCH = (*STRINGS, *RETRIEVAL, *PARTS, *THESAURUS)

LEXICAL = (
    LEARNT,
    *cross("cosine jaccard", "tokens stems bigrams trigrams marked"),
    *cross("differing_idf 2grams_of_union 3grams_of_union lcs", "stems marked"),
    *cross("negation shared_numbers", "stems"),
    *cross("shared_names", "marked"),
    *cross("coverage 1grams_of_message", "stems trigrams", _BOTH),
    *cross("gap soft_tfidf ncd meteor wer ter bleu3 unmatched_units", "stems", _BOTH),
    *cross("unmatched_numbers message_length message_characters", "stems", _BOTH),
    *cross("longest_run second_run runs opening_run closing_run addition", "stems", _BOTH),
    *cross("unmatched_names unmatched_quotes 1grams_of_message bleu3 ter", "marked", _BOTH),
)
VECTORS = (*cross("vector_cosine", "written"), *cross(SUMMARIES, "written", _BOTH))
KNOWLEDGE = (*PARTS, *cross("lch_all_2 lch_all_3 lch_wholes_5 coverage", "tagged", _BOTH))


def feature_names(given: str, resources: Resources) -> tuple[str, ...]:
    """Return the features of a comma-separated list of sets and single features."""
    # The default encoder knows only English. On Russian it costs time and a little accuracy.
    encoder, is_english = resources.encoder_name, resources.language.is_english
    has_vectors = encoder != NO_ENCODER and (is_english or encoder != DEFAULT_PAIR_ENCODER)
    default = LEXICAL + VECTORS if has_vectors else LEXICAL
    sets = {
        "default": default,
        "rich": default + KNOWLEDGE,
        "amaral": AMARAL,
        "loukachevitch": LOUKACHEVITCH,
    }
    parts = [part.strip() for part in given.lower().split(",")]
    return tuple(dict.fromkeys(name for part in parts for name in sets.get(part, [part])))
