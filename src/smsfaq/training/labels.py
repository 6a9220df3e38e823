"""Check labelled messages, and join them with those that an index has already."""

import logging
from collections.abc import Iterable, Sequence, Set

from smsfaq.indexing.records import LabelledMessage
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


def merge(
    earlier: Sequence[LabelledMessage], new: Sequence[LabelledMessage]
) -> list[LabelledMessage]:
    """Let each new label replace any earlier one of the same words."""
    last = {_key(message): message.matches for message in new}
    if overruled := [message.id for message in new if message.matches != last[_key(message)]]:
        _log.warning(
            "%d messages, such as '%s', come again with another label. The last one holds.",
            len(overruled),
            overruled[0],
        )
    return [*(message for message in earlier if _key(message) not in last), *new]


def _key(message: LabelledMessage) -> tuple[str, ...]:
    return tuple(tokenize(message.text))
