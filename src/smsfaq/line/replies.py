"""From an outcome to the text that the sender gets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from smsfaq.line.log.records import Message
from smsfaq.line.menus import write_menu
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.records import Entry, Outcome
from smsfaq.snapshot import Snapshot


def answered(
    outcome: Outcome, snapshot: Snapshot, settings: LineSettings, *, may_offer_menu: bool = True
) -> Message:
    """Return a question with its reply: an answer, a menu, the fallback or the urgent text."""
    message = Message.from_outcome(outcome, snapshot.reranker.threshold)
    if outcome.decision == "answer":
        message = with_answer(message, snapshot.entries[outcome.matches[0].id], settings)
        message = message if message.entry else replace(message, status="empty")
    elif may_offer_menu and (outcome.offered or (outcome.suggested and settings.suggestion_text)):
        message = _with_menu(message, outcome, snapshot, settings)
    else:
        message = with_answer(replace(message, suggested=0), None, settings)
    if not outcome.urgent or message.kind == "urgent":
        return message
    if (match := outcome.urgent_match) and match.answer.strip():
        return replace(with_answer(message, snapshot.entries[match.id], settings), kind="urgent")
    # The alarm may be false, so an answer or a menu still follows. Mere suggestions do not.
    if message.kind == "fallback" or outcome.suggested:
        message = replace(with_answer(message, None, settings), reply="")
    reply = as_sms(f"{settings.urgent_text}\n\n{message.reply}".strip()).text
    return replace(message, reply=reply, kind="urgent")


def with_answer(message: Message, entry: Entry | None, settings: LineSettings) -> Message:
    """Reply with the entry's whole answer, however long, or the fallback if there is none."""
    answer, is_urgent = (entry.answer.strip(), entry.urgent) if entry else ("", False)
    otherwise = settings.urgent_text if is_urgent else settings.fallback_text
    return replace(
        message,
        reply=as_sms(answer or otherwise).text,
        kind="urgent" if is_urgent else "answer" if answer else "fallback",
        entry=entry.id if entry and answer else "",
        urgent=message.urgent or is_urgent,
        menu_keys=(),
        choices=(),
    )


def _with_menu(
    message: Message, outcome: Outcome, snapshot: Snapshot, settings: LineSettings
) -> Message:
    matches = outcome.matches[: outcome.offered or outcome.suggested]
    entries = [snapshot.entries[match.id] for match in matches]
    titles = [e.menu_title or m.question for e, m in zip(entries, matches, strict=True)]
    if outcome.suggested:
        menu = write_menu(settings.suggestion_text, titles, f"0. {settings.none_text}")
    else:
        menu = write_menu(settings.menu_text, titles, "")
    keys = [entry.key for entry in entries]
    return replace(message, reply=menu, kind="menu", menu_keys=keys, choices=titles)


def reply_warnings(entries: Mapping[str, Entry], budget: int, most: int | None) -> Iterator[str]:
    """Name the entries that exceed the segment budget and those with no answer, `most` of each."""
    replies = {id: as_sms(entry.answer.strip()) for id, entry in entries.items()}
    costly = sorted(replies.items(), key=lambda pair: -pair[1].segments)
    findings = {
        f"Answers over {budget} segments, which are sent whole": [
            f"{id} ({sms.segments} in {sms.encoding})"
            for id, sms in costly
            if sms.segments > budget
        ],
        "Entries with no answer, which send the fallback": [
            id for id, sms in replies.items() if not sms.text
        ],
    }
    for title, items in findings.items():
        if shown := items[:most]:
            more = ["... --check lists the rest"] * (len(shown) < len(items))
            yield f"{title} ({len(items):,}): {', '.join(shown + more)}"
