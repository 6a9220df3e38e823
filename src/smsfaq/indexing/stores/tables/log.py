"""The message log's tables, and masking the messages that an earlier release stored there."""

import re
import time
from dataclasses import replace

from smsfaq.indexing.stores.tables.storage import Record, Schema, Storage
from smsfaq.text.masking import mask

LOG = Schema("log", "message log", ("messages", "conversations", "optouts", "settings"))

_PROGRESS = "masked"
_COPIES_LEFT = "copies left"
_MENU_LINE = re.compile(r"^(\d\. )(.*)", re.MULTILINE)


def mask_stored(storage: Storage) -> None:
    """Mask the messages added since the last pass, since an older release may have written them."""
    started, done = time.time(), storage.get("settings", _PROGRESS)
    has_read, has_copies = False, bool(done and done[0].status == _COPIES_LEFT)
    for page in storage.pages("messages", since=done[0].at if done else 0):
        masked = [_masked(record, with_menu=not done) for record in page]
        if changed := [new for new, old in zip(masked, page, strict=True) if new != old]:
            storage.put("messages", changed)
        # A first pass that was cut short may have masked every row, and left their copies.
        has_read, has_copies = True, has_copies or bool(changed) or not done
    if has_read or has_copies or not done:
        status = _COPIES_LEFT if has_copies and not storage.purge("messages") else ""
        storage.put("settings", [Record(_PROGRESS, started, status, {})])


def _masked(record: Record, *, with_menu: bool) -> Record:
    body = {**record.body, "text": mask(record.body["text"])}
    is_menu = body.get("offered", 0) > 1 or (record.status == "choice" and not body.get("chosen"))
    if with_menu and is_menu:  # menus used to quote other senders' labelled messages
        body["reply"] = _MENU_LINE.sub(lambda line: line[1] + mask(line[2]), body.get("reply", ""))
    return replace(record, body=body)
