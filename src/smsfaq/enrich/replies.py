"""Find the lists of messages in a reply, however the model or a chat window wrapped them.

Each list is read alone, so that a fault in one, or a reply cut short, does not cost the others.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress

from smsfaq.enrich.prompts import LONGEST_WORDING, Task

_THINKING = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL)
_KEY = re.compile(r"(?<![a-z0-9])q[0-9a-f]{10}(?![a-z0-9])", re.IGNORECASE)
_MARKDOWN_ESCAPE = re.compile(r"\\([\[\]_*])")
_QUOTE_MARK = re.compile(r"^[ \t]*>+", re.MULTILINE)
# Between a key and its list there may be punctuation, a fence, or a field such as "messages".
_LIST_START = re.compile(r"""[^\w\[\]]*+(?:\w+[^\w\[\]]*+)?\[""")
_ITEM = re.compile(
    r"""[\s,]*+(?:"((?:\\.|[^\\])*?)"|[“„](.*?)[”“]|'((?:\\.|[^\\])*?)')"""
    r"""(?=\s*(?:,\s*["“„'\]]|\]|\n\s*["“„']))""",
    re.DOTALL,
)
_LIST_END = re.compile(r"[\s,]*\]")
_BULLET = re.compile(r"\s*(?:[-*•–]|\d+[.)])\s+(.+)")
_LONGEST_LIST = 50_000  # characters; set by hand, far above any list that was asked for


def read_reply(reply: str, tasks: Mapping[str, Task]) -> dict[str, list[str]]:
    """Return the messages by task key. A list that is cut off or empty is left out."""
    reply = _unwrapped(reply)
    found = {}
    for key, section in zip(_KEY.findall(reply), _KEY.split(reply)[1:], strict=True):
        if (task := tasks.get(key.lower())) and (messages := _messages(section, task)):
            found[task.key] = messages
    return found


def read_lone_list(reply: str, task: Task) -> list[str]:
    """Read the reply to a single task from a model that left out the key."""
    if _KEY.search(reply := _unwrapped(reply)):
        return []
    return _messages(reply[reply.find("[") :] if "[" in reply else f"\n{reply}", task)


def _unwrapped(reply: str) -> str:
    return _MARKDOWN_ESCAPE.sub(r"\1", _QUOTE_MARK.sub("", _THINKING.sub("", reply)))


def _messages(section: str, task: Task) -> list[str]:
    section = section[:_LONGEST_LIST]
    start = _LIST_START.match(section)
    texts = _bracketed(section, start.end()) if start else _bulleted(section, task.count)
    return _usable(texts)[: 2 * task.count]


def _bracketed(section: str, position: int) -> list[str]:
    with suppress(ValueError, RecursionError):
        values, _ = json.JSONDecoder(strict=False).raw_decode(section, position - 1)
        texts = (v.get("text", v.get("message")) if isinstance(v, dict) else v for v in values)
        return [text for text in texts if isinstance(text, str)]
    items = []
    while item := _ITEM.match(section, position):
        text = item[item.lastindex or 0].replace("\\'", "'")
        with suppress(ValueError):
            text = json.loads(f'"{text}"', strict=False)
        items.append(text)
        position = item.end()
    return items if _LIST_END.match(section, position) else []


def _bulleted(section: str, count: int) -> list[str]:
    items = []
    for line in filter(str.strip, section.splitlines()[1:]):
        if not (bullet := _BULLET.match(line)):
            break
        items.append(bullet[1].strip('"“”*`, '))
    # With no closing bracket, only its length shows that a list was not cut off.
    return items if len(items) >= count else []


def _usable(texts: Iterable[str]) -> list[str]:
    plain = (
        "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
        for text in texts
    )
    lines = dict.fromkeys(" ".join(text.split()) for text in plain)
    return [text for text in lines if len(text) <= LONGEST_WORDING and any(map(str.isalpha, text))]
