"""A line to try out. Its log is thrown away, and it alerts nobody."""

import secrets
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from smsfaq.index import Index
from smsfaq.indexing.stores.tables.log import LOG
from smsfaq.indexing.stores.tables.sqlite import SqliteStorage
from smsfaq.line.conversation import Line
from smsfaq.line.incoming import Incoming
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.reply import Reply
from smsfaq.line.settings import LineSettings
from smsfaq.text.masking import pseudonym


class Rehearsal:
    """Serves `smsfaq chat` and the console's Try."""

    def __init__(self, index: Index, settings: LineSettings) -> None:
        self._index = index
        # Whoever tries a line soon passes the default limit, which is meant for loops.
        is_default = settings.replies_per_hour == LineSettings.replies_per_hour
        self._settings = replace(settings, replies_per_hour=sys.maxsize) if is_default else settings
        self._secret = secrets.token_hex()
        self._opened = ExitStack()

    async def receive(self, sender: str, text: str) -> Reply:
        """Return what the sender would get."""
        incoming = Incoming("try", secrets.token_hex(), pseudonym(sender, self._secret), text)
        return await self._line.receive(incoming)

    def close(self) -> None:
        """Forget every conversation."""
        self._opened.close()

    @cached_property
    def _line(self) -> Line:
        keep = self._opened.enter_context
        folder = Path(keep(TemporaryDirectory(prefix="smsfaq-")))
        log = keep(closing(MessageLog(SqliteStorage(folder / "log.sqlite", LOG))))
        return keep(closing(Line(self._index, log, self._settings)))
