"""Finds the records in a JSON, YAML or XML tree and lays them out as a sheet."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from smsfaq.errors import InputError
from smsfaq.readers.limits import MAX_COLUMNS
from smsfaq.readers.rasa import rasa_records
from smsfaq.readers.rows import ITEM_SEPARATOR, Row, Sheet, name_key
from smsfaq.readers.schema_org import schema_records
from smsfaq.readers.trees import Branch, Tree, branch

# Every record repeats the same few keys.
_name_key = lru_cache(maxsize=MAX_COLUMNS)(name_key)


def tree_to_sheet(tree: Tree, path: Path, record_keys: Collection[str]) -> Sheet:
    """A mapping with one of `record_keys` is a record, however deep it is wrapped."""
    items: list[Tree] = [*rasa_records(tree)] or [*schema_records(tree)]
    items = items or [*_records(tree, record_keys)] or _unnamed_items(tree, path)
    named = any(isinstance(item, Branch) for item in items)
    columns: dict[str, int] = {}
    header: list[str] = []
    rows = []
    for number, item in enumerate(items, 1):
        line = item.line if isinstance(item, Branch) else None
        source = f"{path}, line {line}" if line else f"{path}, item {number}"
        if isinstance(item, Branch):
            cells = [""] * len(header)
            for name, text in _flatten(item):
                column = columns.setdefault(_name_key(name), len(header))
                if column == len(header):
                    header.append(name)
                    cells.append("")
                cells[column] = ITEM_SEPARATOR.join(filter(None, (cells[column], text)))
        elif named and item:
            raise InputError(f"{source} has no keys, unlike the other items. Write it like them.")
        else:
            cells = [_text(cell) for cell in (item if isinstance(item, list) else [item])]
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{source}: over {MAX_COLUMNS:,} keys. Use the same in each item.")
        if any(cells):
            rows.append(Row(source, cells))
    return Sheet(rows, Row(str(path), header) if named else None)


def _records(tree: Tree, keys: Collection[str]) -> Iterator[Tree]:
    if _is_record(tree, keys):
        yield tree
    elif isinstance(tree, list):
        # The neighbours of a record are records too: one that lacks the key must not vanish.
        has_record = any(_is_record(item, keys) for item in tree)
        for item in tree:
            yield from [*_records(item, keys)] or ([item] if has_record else [])
    elif isinstance(tree, Branch):
        has_record = any(_is_record(item, keys) for item in tree.values())
        for key, item in tree.items():
            found = [*_records(item, keys)]
            if has_record and isinstance(item, Branch) and found in ([], [item]):
                found = [branch(({"id": key} | item).items(), item.line)]
            yield from found


def _is_record(tree: Tree, keys: Collection[str]) -> bool:
    return isinstance(tree, Branch) and any(
        _name_key(key) in keys and _is_text(value) for key, value in tree.items()
    )


def _is_text(tree: Tree) -> bool:
    return all(isinstance(item, str) for item in (tree if isinstance(tree, list) else [tree]))


def _unnamed_items(tree: Tree, path: Path) -> list[Tree]:
    """Where no key is known, take the items of the lists, or each key and value as a row."""
    if not isinstance(tree, Branch):
        return tree if isinstance(tree, list) else [tree]
    groups = [_unnamed_items(item, path) for item in tree.values() if not _is_text(item)]
    if not groups:
        return [[key, value] for key, value in tree.items()]
    if named := [group for group in groups if any(isinstance(item, Branch) for item in group)]:
        return [item for group in named for item in group]
    if len(groups) > 1:
        raise InputError(
            f"{path}: cannot tell which part holds the rows. "
            "Use one list of items with keys, such as question and answer."
        )
    return groups[0]


def _flatten(record: Branch, prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, Branch) and "text" not in value:
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _text(value)


def _text(tree: Tree) -> str:
    if isinstance(tree, str):
        # A JSON escape can give a lone surrogate, which could not be saved as UTF-8.
        text = tree.encode(errors="replace").decode()
        return text.replace(ITEM_SEPARATOR, "").replace("\ufeff", "").strip()
    if isinstance(tree, list):
        return ITEM_SEPARATOR.join(filter(None, map(_text, tree)))
    if "text" in tree:
        return _text(tree["text"])
    # In a YAML list, "- Note: closed" is a mapping that was meant as text.
    return ", ".join(f"{_text(key)}: {_text(value)}" for key, value in tree.items())
