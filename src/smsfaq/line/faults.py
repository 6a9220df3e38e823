"""Report a fault to the operator without quoting anyone's message."""

import logging
import traceback

from smsfaq.errors import SmsFaqError

_log = logging.getLogger(__name__)


def report(error: Exception) -> None:
    """Log a known error's text. Any other may quote a message, so log only its traceback."""
    if isinstance(error, SmsFaqError):
        _log.error("Error: %s", error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        _log.error("Unexpected %s:\n%s", type(error).__name__, frames)
