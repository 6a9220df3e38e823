"""Measures of shared units. Each gives one value a text, and higher means more alike."""

import numpy as np

from smsfaq.ragged import Floats
from smsfaq.reranker.features.comparison import Comparison


def cosine(c: Comparison) -> Floats:
    """TF-IDF cosine, with the square root of each count."""
    return c.spans.sums(c.message.tfidf.take(c.text_units) * c.field.tfidf.take(c.positions))


def message_coverage(c: Comparison) -> Floats:
    """The share of the message's weight that the text has."""
    coverage: Floats = 1 - np.add.reduce(c.message_gaps) / c.message.weight
    return coverage


def text_coverage(c: Comparison) -> Floats:
    """The share of the text's weight that the message has."""
    return c.shared_weights / c.text_weights


def mutual_coverage(c: Comparison) -> Floats:
    """The geometric mean of the two coverages."""
    return np.sqrt(np.maximum(message_coverage(c) * text_coverage(c), 0))


def shared_weight(c: Comparison) -> Floats:
    """The weight of the units that both have."""
    return c.shared_weights


def message_gap(c: Comparison) -> Floats:
    """Minus the weight of the rarest unit that only the message has."""
    gap: Floats = -np.maximum.reduce(c.message_gaps)
    return gap


def text_gap(c: Comparison) -> Floats:
    """Minus the weight of the rarest unit that only the text has."""
    return -c.spans.maxima(c.text_gaps)


def substitution(c: Comparison) -> Floats:
    """Minus the smaller of the two gaps: low when each side has a rare word of its own."""
    return np.maximum(message_gap(c), text_gap(c))


def other_gaps(c: Comparison) -> Floats:
    """Minus the weight that only one side has, the rarest such unit of each side aside."""
    total = np.add.reduce(c.message_gaps) + c.spans.sums(c.text_gaps)
    gaps: Floats = -total - message_gap(c) - text_gap(c)
    return gaps


def swap(c: Comparison) -> Floats:
    """`substitution`, fading as more differs, and halved if the message's word may be misread."""
    typed_gap = -np.maximum.reduce(c.message_gaps * c.message.sureness[:, None])
    faded: Floats = np.maximum(typed_gap, text_gap(c)) * np.exp(2 * other_gaps(c))
    return faded
