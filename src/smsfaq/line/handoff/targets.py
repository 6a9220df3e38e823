"""Where alerts go. An Apprise URL holds a password or a token, so none is ever shown."""

import logging
from collections.abc import Sequence

from smsfaq.errors import InputError

MOST_TARGETS = 20
SECONDS_TO_NOTIFY = 15  # set by hand


class Target:
    """One Apprise URL."""

    def __init__(self, url: str, number: int) -> None:
        import apprise  # slow to import, and most lines never need it

        # Apprise's own warnings quote URLs and the replies of servers.
        logging.getLogger("apprise").disabled = True
        if not (service := apprise.Apprise.instantiate(url.strip())):
            raise InputError(
                f"--notify number {number} is not a URL that Apprise can use. "
                "A webhook is json://HOST/PATH, or jsons://HOST/PATH over HTTPS."
            )
        self._apprise = apprise.Apprise(service)
        self.name = f"--notify number {number} ({service.service_name})"

    def notify(self, title: str, body: str, *, is_urgent: bool) -> bool:
        """Tell whether the target took an alert. Apprise escapes text for HTML and Markdown."""
        kind = "warning" if is_urgent else "info"
        return bool(
            self._apprise.notify(body, title, kind, body_format="text", timeout=SECONDS_TO_NOTIFY)
        )


def targets_of(urls: Sequence[str]) -> list[Target]:
    """Check the URLs, without calling them."""
    if len(urls) > MOST_TARGETS:
        raise InputError(f"Give --notify {MOST_TARGETS} times at most.")
    return [Target(url, number) for number, url in enumerate(dict.fromkeys(urls), 1)]
