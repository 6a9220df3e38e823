"""YAML as a tree whose every value is text."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from smsfaq.errors import InputError
from smsfaq.readers.limits import MAX_ALIAS_CHARACTERS, MAX_NESTING
from smsfaq.readers.trees import Branch, Tree, branch

_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_YAML_NULLS = ("~", "null", "Null", "NULL")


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
    """Builds a tree from parser events, so that deep nesting and alias bombs are refused early."""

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
