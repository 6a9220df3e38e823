"""JSON and YAML as trees whose every value is text, so that `007` and `no` stay as written."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import yaml

from smsfaq.errors import InputError
from smsfaq.indexing.readers.limits import MAX_ALIAS_CHARACTERS, MAX_NESTING
from smsfaq.indexing.readers.rows import quoted

Tree: TypeAlias = "str | list[Tree] | Branch"

_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_YAML_NULLS = ("~", "null", "Null", "NULL")


class Branch(dict[str, Tree]):
    """A mapping that knows its line, where the parser tells it."""

    line: int | None = None


def branch(pairs: Iterable[tuple[str, Tree]], line: int | None = None) -> Branch:
    """A mapping of the pairs. A repeated key is a ValueError, since one value would be lost."""
    mapping = Branch()
    mapping.line = line
    for key, value in pairs:
        if mapping.setdefault(key, value) != value:
            raise ValueError(f"the key {quoted(key)} has two values; give each its own list item")
    return mapping


def parse_json(text: str, path: Path) -> Tree:
    """One JSON value, or a list of the values that follow one another, as in JSON Lines."""
    decoder = json.JSONDecoder(
        object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
    )
    values: list[Tree] = []
    line, previous, start = 1, 0, _skip_space(text, 0)
    try:
        while start < len(text):
            line += text.count("\n", previous, start)
            value, end = decoder.raw_decode(text, start)
            values.append(_json_tree(value, line))
            previous, start = start, _skip_space(text, end)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}, column "
            f"{error.colno}). Check the commas, quotation marks and brackets there."
        ) from error
    except RecursionError as error:
        raise InputError(f"{path}, line {line}: nested too deeply. Use a flat list.") from error
    except ValueError as error:
        raise InputError(f"{path}, from line {line}: {error}.") from error
    return values[0] if len(values) == 1 else values


def _skip_space(text: str, position: int) -> int:
    while position < len(text) and text[position].isspace():
        position += 1
    return position


def _json_tree(value: object, line: int | None = None, depth: int = 0) -> Tree:
    if depth > MAX_NESTING:
        raise RecursionError
    match value:
        case str():
            return value
        case tuple():
            return branch(((key, _json_tree(item, None, depth + 1)) for key, item in value), line)
        case list():
            return [_json_tree(item, None, depth + 1) for item in value]
    return "" if value is None else json.dumps(value)


def parse_yaml(text: str, path: Path) -> Tree:
    """One YAML document, or a list of several."""
    builder = _YamlBuilder(yaml.parse(text, Loader=_YAML_LOADER))
    try:
        documents = [document for document in builder.items(depth=0) if document]
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "a forbidden character"
        raise InputError(
            f"{path}, line {mark.line + 1 if mark else builder.line}: this is not valid YAML "
            f"({problem}). Check the indentation, and put text with ': ' in quotation marks."
        ) from error
    except ValueError as error:
        raise InputError(f"{path}, line {builder.line}: {error}.") from error
    return documents[0] if len(documents) == 1 else documents


class _YamlBuilder:
    """Builds from events, to keep lines and to count what aliases repeat before it is copied."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self.line = 1
        self._events = events
        self._anchors: dict[str | None, tuple[Tree, int]] = {}
        self._size = 0
        self._repeated = 0

    def items(self, depth: int) -> Iterator[Tree]:
        """The values up to the end of the open list, mapping or file."""
        if depth > MAX_NESTING:
            raise ValueError("nested too deeply; use a flat list")
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if isinstance(event, yaml.NodeEvent):
                self.line = event.start_mark.line + 1 if event.start_mark else self.line
                size_before = self._size
                value = self._value(event, depth)
                if event.anchor:
                    self._anchors[event.anchor] = value, self._size - size_before
                yield value

    def _value(self, event: yaml.NodeEvent, depth: int) -> Tree:
        self._size += 1
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            return "" if not event.style and event.value in _YAML_NULLS else event.value
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor)
        line, items = self.line, list(self.items(depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        self.line = line
        keys = [key for key in items[::2] if isinstance(key, str)]
        if 2 * len(keys) != len(items):
            raise ValueError("text that starts with { or [ needs quotation marks around it")
        mapping = branch(zip(keys, items[1::2], strict=True), line)
        inherited = mapping.pop("<<", [])
        for parent in inherited if isinstance(inherited, list) else [inherited]:
            if isinstance(parent, Branch):
                mapping.update(parent | mapping)
        return mapping

    def _alias(self, anchor: str | None) -> Tree:
        if anchor not in self._anchors:
            raise ValueError("text that starts with * needs quotation marks around it")
        value, size = self._anchors[anchor]
        self._size += size
        self._repeated += size
        if self._repeated > MAX_ALIAS_CHARACTERS:
            raise ValueError("aliases repeat too much text; write the entries out in full")
        return value
