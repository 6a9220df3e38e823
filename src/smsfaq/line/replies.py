"""From an outcome to the text that the sender gets."""

import textwrap
from collections.abc import Iterator, Mapping

from smsfaq.line.segments import Sms, as_sms
from smsfaq.line.settings import LineSettings
from smsfaq.records import Entry, Match, Outcome

_LONGEST_CHOICE = 140  # characters; set by hand, to stay within one segment


def menu_of(outcome: Outcome, settings: LineSettings) -> tuple[Match, ...]:
    """Return the entries that the sender may pick from: a clarify's, or the suggestions."""
    if outcome.decision == "clarify":
        return outcome.matches[: outcome.offered]
    return outcome.matches[: outcome.suggested] if settings.suggestion_text else ()


def reply_to(outcome: Outcome, settings: LineSettings) -> Sms:
    """Return the answer, a numbered menu or the fallback."""
    if not (menu := menu_of(outcome, settings)):
        return answer_or_fallback(outcome.matches[0].answer if outcome.offered else "", settings)
    choices = [f"{number}. {_shortened(match.question)}" for number, match in enumerate(menu, 1)]
    if outcome.suggested:
        return as_sms("\n".join([settings.suggestion_text, *choices, f"0. {settings.none_text}"]))
    return as_sms("\n".join([settings.menu_text, *choices]).strip())


def answer_or_fallback(answer: str, settings: LineSettings) -> Sms:
    """Return the whole answer, however long, or the fallback if there is none."""
    return as_sms(answer.strip() or settings.fallback_text)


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


def _shortened(question: str) -> str:
    first, *rest = textwrap.wrap(" ".join(question.split()), _LONGEST_CHOICE) or [""]
    return first + "..." * bool(rest)
