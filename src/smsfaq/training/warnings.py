"""Check labelled messages against an index."""

import logging
from collections.abc import Iterable, Sequence, Set

from smsfaq.records import LabelledMessage
from smsfaq.text.masking import mask
from smsfaq.text.tokens import tokenize

_log = logging.getLogger(__name__)


def warn_of_unknown_ids(messages: Iterable[LabelledMessage], ids: Set[str]) -> None:
    """Say if labels name entries that the FAQ lacks."""
    if unknown := sorted({match for message in messages for match in message.matches} - ids):
        _log.warning(
            "%d of the ids in the labels name no entry, such as '%s'. "
            "They count as misses in `eval`, and are not trained on.",
            len(unknown),
            unknown[0],
        )


def warn_if_trained_on(
    messages: Iterable[LabelledMessage], trained: Sequence[LabelledMessage]
) -> None:
    """Say if messages that are about to be measured were trained on."""
    keys = set(map(_key, trained))
    if seen := sum(_key(message) in keys for message in messages):
        _log.warning("%d of these messages were trained on, which flatters the figures.", seen)


def _key(message: LabelledMessage) -> tuple[str, ...]:
    return tuple(tokenize(mask(message.text)))
