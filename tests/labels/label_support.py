"""A small FAQ, and what the tests of labels ask of it."""

from smsfaq import Entry, Index

HOURS = Entry("hours", ("When are you open?",), "8 to 5.")
PIN = Entry("pin", ("How do I reset my PIN?",), "In the app.")
CARD = Entry("card", ("How do I block my card?",), "Call us.")
CAR = Entry("car", ("Do you sell car insurance?",), "Yes.")
FAQ = [HOURS, PIN, CARD]


def build(location, entries=FAQ):
    return Index.build(entries, location, language="en", encoder="none")


def answer(index, text):
    outcome = index.ask(text)
    return outcome.matches[0].id if outcome.decision == "answer" else None


def labels(index):
    return {label.text: label.matches for label in index.labels()}


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())
