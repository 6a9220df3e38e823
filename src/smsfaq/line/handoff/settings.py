"""What `serve` is told about handoff. The texts and times are in `LineSettings`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

KEY_VARIABLE = "SMSFAQ_HANDOFF_KEY"


@dataclass(frozen=True)
class HandoffSettings:
    """Whether to open tickets, where alerts go, and any key for the senders' numbers."""

    is_on: bool = False
    notify: Sequence[str] = field(default=(), repr=False)
    key: str = field(default="", repr=False)
