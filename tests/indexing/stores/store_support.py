"""A tiny FAQ whose answers name its edition."""

from smsfaq import Entry, Index

QUESTIONS = {
    "card": ("How do I block my lost card?", "My card was stolen"),
    "fees": ("What is the monthly fee?",),
    "hours": ("What time do you open?",),
    "pin": ("How do I change my PIN?",),
}


def faq(edition="first", padding=0):
    """Every answer is the edition. Padding sorts first, so it renumbers the entries."""
    questions = QUESTIONS | {f"a{n}": (f"zebra{n} crossing",) for n in range(padding)}
    return [Entry(id, wordings, edition) for id, wordings in questions.items()]


def build(location, edition="first", padding=0):
    return Index.build(faq(edition, padding), location, language="en", encoder="none")


def edition(index):
    """Ask a question, check that the right entry of a single edition answers, and name it."""
    matches = index.ask("wat tym do u opn").matches
    assert matches[0].id == "hours"
    (only,) = {match.answer for match in matches}
    return only


def error_reply(status, kind, reason="why"):
    return {"status": status, "error": {"type": kind, "reason": reason}}
