"""Progress of long work, on standard error."""

import logging
from collections.abc import Iterable

from tqdm import tqdm

_MANY = 1000


def track[Item](items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """Show a bar in a terminal once the work has taken a second, and log the start of much work."""
    if total >= _MANY:
        logging.getLogger(__name__).info("%s %s texts", label, f"{total:,}")
    return tqdm(items, label, total, leave=False, delay=1, disable=None if total > 1 else True)
