"""What one index knows to be urgent, and what it knows to be routine."""

from dataclasses import dataclass

import numpy as np

from smsfaq.indexing.contents import Contents
from smsfaq.indexing.corpus import Corpus, Source
from smsfaq.reading.messages import normalize
from smsfaq.records import Entry
from smsfaq.text.tokens import tokenize

# These bound the time that a large index takes to open and to judge. Both are set by hand.
_MOST_ROUTINE = 1000
_MOST_URGENT = 2000


@dataclass(frozen=True, slots=True)
class Reference:
    """A wording, a danger sign or a labelled message."""

    words: tuple[str, ...]
    """As a message's words are compared: normalised, and without padding."""
    is_urgent: bool
    entry: Entry | None = None
    """The entry to send for an urgent one, if it has one."""
    row: int | None = None
    """Its row among the corpus's wordings, if it is one of them."""


def references(contents: Contents, corpus: Corpus) -> list[Reference]:
    """Leave out decoys and "no answer" labels: the FAQ may lack an answer to an emergency."""
    owners = corpus.spans.row_numbers()
    is_urgent = np.array([entry.urgent for entry in corpus.entries])[owners]
    is_usable = (owners < corpus.shown) & (corpus.sources != Source.LABELLED)
    found = []
    for urgent, most in [(True, _MOST_URGENT), (False, _MOST_ROUTINE)]:
        for row in _spread(np.flatnonzero(is_usable & (is_urgent == urgent)).tolist(), most):
            tokens = corpus.tokens[row]
            words = tuple(tokens[place] for place in corpus.padding.kept_places(tokens))
            entry = corpus.entries[owners[row]] if urgent else None
            found.append(Reference(words, urgent, entry, row))
    stated = known_messages(contents)
    for urgent, most in [(True, _MOST_URGENT), (False, _MOST_ROUTINE)]:
        texts = [text for text, (own, _) in stated.items() if own == urgent]
        for text in _spread(texts, most):
            words = normalize(corpus, text).without_padding(corpus.padding).words
            found.append(Reference(words, *stated[text]))
    return [reference for reference in found if reference.words]


def known_messages(contents: Contents) -> dict[str, tuple[bool, Entry | None]]:
    """Return the urgency of each sign and labelled message, with any entry to send for it."""
    by_key = {entry.key: entry for entry in contents.entries}
    known: dict[str, tuple[bool, Entry | None]] = {}
    for label in contents.training.labels if contents.training else ():
        entries = [by_key[contents.keys[id]] for id in label.matches if id in contents.keys]
        urgent_entry = next((entry for entry in entries if entry.urgent), None)
        if urgent_entry:
            known[label.text] = True, urgent_entry
    for sign in contents.signs:
        known[sign.text] = True, next((by_key[key] for key in sign.keys if key in by_key), None)
    for text, is_urgent in contents.urgency_labels.items():
        known[text] = is_urgent, known[text][1] if is_urgent and text in known else None
    return {text: verdict for text, verdict in known.items() if tokenize(text)}


def _spread[Item](items: list[Item], most: int) -> list[Item]:
    return items[:: max(1, -(-len(items) // most))]
