"""Exports that need more than other column names: Rasa, and schema.org's FAQPage."""

import re
from collections.abc import Iterator
from html import escape
from html.parser import HTMLParser
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.trees import Branch, Tree, branch, parse_json

_RASA_ENTITY = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\{[^{}]*\})")
# The parser raises on unknown <![ sections and on numbers too long to convert.
_UNPARSABLE = re.compile(r"<!\[|&#\d{30}")
_BLOCK_TAGS = frozenset(["br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"])


def known_export(tree: Tree) -> list[Tree]:
    """The entries of a Rasa or schema.org document as plain records; none for any other."""
    return [*_rasa_entries(tree)] or [*_schema_questions(tree)]


def parse_page(text: str, path: Path) -> Tree:
    """The JSON-LD blocks of a saved web page that hold questions."""
    blocks = [block for block in _Html(text).linked_data if "Question" in block]
    if not blocks:
        raise InputError(f"{path} has no schema.org FAQPage data. Save the FAQ as CSV or Markdown.")
    return [parse_json(block, path) for block in blocks]


def _branches(tree: Tree | None) -> list[Branch]:
    items = tree if isinstance(tree, list) else [tree]
    return [item for item in items if isinstance(item, Branch)]


def _first_text(tree: Tree | None) -> str:
    if isinstance(tree, str):
        return tree
    return next((str(item["text"]) for item in _branches(tree) if "text" in item), "")


def _rasa_entries(tree: Tree) -> Iterator[Branch]:
    """Rasa keeps questions and responses apart, often in two files; the intent joins them."""
    for document in _branches(tree):
        items = _branches(document.get("nlu"))
        # Where there are faq/NAME intents, the others are steps of a dialogue.
        for item in [item for item in items if "/" in item.get("intent", "")] or items:
            intent, examples = item.get("intent"), item.get("examples", "")
            if isinstance(intent, str):
                if not isinstance(examples, str):
                    examples = "\n".join(map(_first_text, _branches(examples)))
                lines = _RASA_ENTITY.sub(r"\1", examples).split("\n")
                wordings: Tree = [line.strip().removeprefix("- ") for line in lines]
                yield branch([("id", intent), ("question", wordings)], item.line)
        for responses in _branches(document.get("responses")):
            for name, variants in responses.items():
                if name.startswith("utter_") and "/" in name:
                    intent, answer = name.removeprefix("utter_"), _first_text(variants)
                    line = next((variant.line for variant in _branches(variants)), responses.line)
                    yield branch([("id", intent), ("question", ""), ("answer", answer)], line)


def _schema_questions(tree: Tree) -> Iterator[Branch]:
    if isinstance(tree, Branch) and tree.get("@type") in ("Question", ["Question"]):
        question = _first_text(tree.get("name") or tree.get("text"))
        answer = _first_text(tree.get("acceptedAnswer"))
        yield branch([("question", _Html(question).text), ("answer", _Html(answer).text)])
    elif not isinstance(tree, str):
        for child in tree.values() if isinstance(tree, Branch) else tree:
            yield from _schema_questions(child)


class _Html(HTMLParser):
    """The plain text of some HTML, with the addresses of its links, and its JSON-LD."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.linked_data: list[str] = []
        self._parts: list[str] = []
        self._address = ""
        self._in_linked_data = False
        self.feed(_UNPARSABLE.sub(lambda found: escape(found[0]), markup))
        self.close()

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(str.strip, "".join(self._parts).split("\n"))))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_linked_data = ("type", "application/ld+json") in attrs
        if tag == "a":
            self._address = dict(attrs).get("href") or ""
        self._parts.append("\n" if tag in _BLOCK_TAGS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self._in_linked_data = False
        if tag == "a" and self._address.startswith("http") and self._address != self._parts[-1]:
            self._parts.append(f" ({self._address})")
        self._parts.append("\n" if tag in _BLOCK_TAGS else "")

    def handle_data(self, data: str) -> None:
        (self.linked_data if self._in_linked_data else self._parts).append(data)
