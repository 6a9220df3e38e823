"""Nested data and its JSON parser. Every value is text, so `007` and `no` stay as written."""

import json
from collections.abc import Iterable
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.limits import MAX_NESTING
from smsfaq.readers.rows import quoted

type Tree = str | list[Tree] | Branch


class Branch(dict[str, Tree]):
    """A mapping, with the line on which it starts if the parser reports that."""

    line: int | None = None


def branch(pairs: Iterable[tuple[str, Tree]], line: int | None = None) -> Branch:
    """A mapping of the pairs. A repeated key is a ValueError, since one value would be lost."""
    mapping = Branch()
    mapping.line = line
    for key, value in pairs:
        if mapping.setdefault(key, value) != value:
            raise ValueError(f"the key {quoted(key)} has two values; give each its own list item")
    return mapping


def branches(tree: Tree | None) -> list[Branch]:
    items = tree if isinstance(tree, list) else [tree]
    return [item for item in items if isinstance(item, Branch)]


def first_text(tree: Tree | None) -> str:
    if isinstance(tree, str):
        return tree
    return next((str(item["text"]) for item in branches(tree) if "text" in item), "")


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
