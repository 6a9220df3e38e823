"""FIRE's XML: a root of <FAQ> or <SMS> records, whose children are the columns."""

import html
import re
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from smsfaq.errors import InputError
from smsfaq.readers.trees import Branch, Tree, branch

LANGUAGE_TAGS = {"en": "ENGLISH", "hi": "HINDI", "ml": "MALAYALAM"}

# html.unescape alone would also turn "terms&notes" into "terms¬es".
_ENTITY = re.compile(r"&#?\w{1,30};")


def parse_fire(text: str, path: Path) -> Tree:
    """One mapping for each record."""
    lines: dict[Element, int] = {}

    def element_with_line(tag: str, attributes: dict[str, str]) -> Element:
        element = Element(tag.rpartition("}")[2], attributes)
        lines[element] = parser.parser.CurrentLineNumber + blank_lines
        return element

    body = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(body))
    parser = DefusedXMLParser(target=TreeBuilder(element_factory=element_with_line))
    try:
        parser.feed(body)
        root = parser.close()
    except DefusedXmlException as error:
        raise InputError(
            f"{path} declares XML entities, which are refused. Remove its <!DOCTYPE>."
        ) from error
    except ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0] + blank_lines}: this is not valid XML "
            f"({str(error).partition(':')[0]}). Close every tag; write & as &amp; and < as &lt;."
        ) from error
    return [_record(element, lines[element]) for element in root]


def _record(element: Element, line: int) -> Branch:
    columns: dict[str, list[Tree]] = {name: [value] for name, value in element.attrib.items()}
    for child in element:
        is_labels = child.tag.upper() == "MATCHES" and not (child.text or "").strip()
        for column in list(child) if is_labels else [child]:
            name = f"{child.tag}.{column.tag}" if is_labels else column.tag
            # The organisers escaped some text twice.
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), "".join(column.itertext()))
            columns.setdefault(name, []).append(text)
    return branch(columns.items(), line)
