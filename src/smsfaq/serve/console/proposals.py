"""The labels that senders propose by picking from a menu. None is learnt until it is accepted."""

from collections import Counter
from dataclasses import dataclass

from smsfaq.index import Index
from smsfaq.labels.records import label_id
from smsfaq.line.log.message_log import MessageLog

_MOST_MESSAGES = 10_000  # set by hand


@dataclass(frozen=True, slots=True)
class Proposal:
    """A question with no label, and an entry that its senders picked."""

    text: str
    entry: str
    senders: int


def proposals(index: Index, log: MessageLog) -> list[Proposal]:
    """Return the proposals, those with the most senders first."""
    snapshot = index.current()
    labelled = {label.id for label in index.labels() if label.is_in_force}
    texts: dict[str, str] = {}
    picks: dict[tuple[str, str, str], None] = {}
    for message in log.doubtful(_MOST_MESSAGES):
        if message.chosen_key:
            entry = snapshot.entries_by_key.get(message.chosen_key)
        else:
            entry = snapshot.entries.get(message.chosen)
        if entry and (wording := label_id(message.question)) not in labelled:
            texts.setdefault(wording, message.question)
            picks[wording, entry.id, message.sender] = None
    senders = Counter((wording, id) for wording, id, _ in picks)
    return [Proposal(texts[wording], id, count) for (wording, id), count in senders.most_common()]
