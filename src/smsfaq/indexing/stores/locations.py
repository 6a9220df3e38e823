"""From a LOCATION to its store."""

import os
import re
from pathlib import Path

from smsfaq.indexing.stores.cluster.settings import ClusterSettings
from smsfaq.indexing.stores.cluster.store import ClusterStore
from smsfaq.indexing.stores.folder import FolderStore
from smsfaq.indexing.stores.store import Store

DEFAULT_LOCATION = "smsfaq-index"

# `Path` folds a URL's two slashes into one. That is refused as a bad URL, not made a folder.
_URL = re.compile(r"\s*[a-z][a-z0-9+.-]+:/", re.IGNORECASE)


def open_store(location: str | os.PathLike[str] | None) -> Store:
    """Return the store at `location`, else at $SMSFAQ_INDEX, else in the working directory."""
    place = os.fspath(location or os.environ.get("SMSFAQ_INDEX") or DEFAULT_LOCATION)
    if _URL.match(place):
        return ClusterStore(ClusterSettings.read(place.strip()))
    return FolderStore(Path(os.path.expanduser(place)))  # noqa: PTH111 (pathlib raises)
