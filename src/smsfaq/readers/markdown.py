"""Markdown whose headings are questions."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from smsfaq.errors import InputError
from smsfaq.readers.rows import Row, Sheet, warn_about

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_DECORATION = re.compile(r"^(?:\d+[.)]\s+|Q\d*[:.]\s*)|\s\{#[\w-]+\}$")
_CLOSING_RULE = re.compile(r"\n\n(?:-{3,}|\*{3,}|_{3,})\Z")


class _Heading(NamedTuple):
    level: int
    text: str
    start: int
    end: int

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？", "؟"))


def parse_markdown(text: str, path: Path) -> Sheet:
    """A row for each question heading; the section heading above it is its domain."""
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    headings = _headings(text.replace("\N{NO-BREAK SPACE}", " "))
    if not headings:
        raise InputError(f"{path} has no headings. Write each question as '## When do you open?'.")
    levels = Counter(h.level for h in headings if h.asks) or Counter(h.level for h in headings)
    question_level = max(levels, key=lambda level: (levels[level], level))
    # Deeper headings that ask nothing are part of an answer.
    headings = [h for h in headings if h.level <= question_level or h.asks]
    has_title = all(heading.level > headings[0].level for heading in headings[1:])
    lines = text.split("\n")
    closing = _Heading(0, "", len(lines), len(lines))
    rows, unread = [], []
    section = closing
    for heading, following in zip(headings, [*headings[1:], closing], strict=True):
        source = f"{path}, line {heading.start + 1}"
        body = "\n".join(lines[heading.end : following.start]).strip()
        body = _CLOSING_RULE.sub("", body).rstrip()
        if heading.level <= section.level:
            section = closing
        is_title = has_title and heading is headings[0]
        opens_section = heading.level < min(question_level, following.level)
        if not opens_section or (heading.asks and body and not is_title):
            rows.append(Row(source, [heading.text, body, section.text]))
        elif not is_title:
            section = heading
            unread += [source] if body else []
    warn_about(unread, "the text under this section heading answers no question and is not read.")
    return Sheet(
        [row for row in rows if any(row.cells)], Row(str(path), ["question", "answer", "domain"])
    )


def _headings(text: str) -> list[_Heading]:
    tokens = MarkdownIt().disable("inline").parse(text)
    return [
        _Heading(int(token.tag[1]), _plain(tokens[index + 1].content), *token.map)
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]


def _plain(heading: str) -> str:
    return _DECORATION.sub("", heading.replace("**", "")).strip()
