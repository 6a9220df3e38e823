"""What only the embedded store does."""

import zipfile

import pytest
from store_support import build, edition

from smsfaq import Index, StoreError


@pytest.mark.parametrize(
    "edit",
    [{"entries.json": b'[["a", [1]]]'}, {"entries.json": b"[]"}, {"training.json": b"{}"}],
    ids=["wrong type", "emptied", "added"],
)
def test_an_edit_in_a_sound_zip_is_refused_and_kept_when_rebuilt(tmp_path, edit):
    build(tmp_path)
    stored = tmp_path / "smsfaq-index.zip"
    with zipfile.ZipFile(stored) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(stored, "w") as archive:
        for name, content in (files | edit).items():
            archive.writestr(name, content)
    edited = stored.read_bytes()
    with pytest.raises(StoreError, match="damaged"):
        Index.open(tmp_path)
    assert edition(build(tmp_path, "second")) == "second"
    assert stored.with_suffix(".damaged").read_bytes() == edited


def test_a_rebuild_keeps_who_may_read_the_index(tmp_path):
    build(tmp_path)
    (stored := tmp_path / "smsfaq-index.zip").chmod(0o640)
    build(tmp_path, "second")
    assert stored.stat().st_mode & 0o777 == 0o640
