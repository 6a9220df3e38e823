"""schema.org's FAQPage data, alone or inside a saved web page."""

import re
import warnings
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from typing import TYPE_CHECKING

from smsfaq.errors import InputError
from smsfaq.readers.trees import Branch, Tree, branch, first_text, parse_json

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

# The parser raises on unknown <![ sections and huge numbers, and drops the ; of "Q&A;".
_UNPARSABLE = re.compile(r"<!\[|&#\d{30}")
_ENTITY = re.compile(r"&\w{1,30};")
_BLOCK_TAGS = ["br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"]


def parse_page(text: str, path: Path) -> Tree:
    """The JSON-LD blocks of a saved web page that hold questions."""
    scripts = _parse_html(text).find_all("script", type="application/ld+json")
    if blocks := [script.text for script in scripts if "Question" in script.text]:
        return [parse_json(block, path) for block in blocks]
    raise InputError(f"{path} has no schema.org FAQPage data. Save the FAQ as CSV or Markdown.")


def schema_records(tree: Tree) -> Iterator[Branch]:
    """A record for each Question object, at any depth."""
    if isinstance(tree, Branch) and tree.get("@type") in ("Question", ["Question"]):
        question = _plain_text(first_text(tree.get("name") or tree.get("text")))
        answer = _plain_text(first_text(tree.get("acceptedAnswer")))
        yield branch([("question", question), ("answer", answer)])
    elif not isinstance(tree, str):
        for child in tree.values() if isinstance(tree, Branch) else tree:
            yield from schema_records(child)


def _plain_text(markup: str) -> str:
    """The text of some HTML, with a line for each block and the address after each link."""
    page = _parse_html(markup)
    for link in page.find_all("a", href=re.compile("^http")):
        if link["href"] != link.text:
            link.append(f" ({link['href']})")
    for cell in page.find_all("td"):
        cell.insert(0, " ")
    for block in page.find_all(_BLOCK_TAGS):
        block.insert(0, "\n")
        block.append("\n")
    return "\n".join(filter(None, map(str.strip, page.text.split("\n"))))


def _parse_html(markup: str) -> BeautifulSoup:
    from bs4 import BeautifulSoup  # Imported here, so that asking does not wait for it.

    markup = _UNPARSABLE.sub(lambda found: escape(found[0]), markup)
    markup = _ENTITY.sub(lambda found: escape(unescape(found[0])), markup)
    with warnings.catch_warnings(action="ignore"):  # It warns of text that looks like an address.
        return BeautifulSoup(markup, "html.parser")
