"""The files in format-1/ are as smsfaq wrote them when labels lived in the index and the log."""

import gzip
import json
import os
import shutil
import time
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import pytest
from label_support import CAR, FAQ, answer, build, labels, stored_bytes
from search_server import fresh_name

from smsfaq import Index

WRITTEN = Path(__file__).with_name("format-1")
EXPECTED = {
    "shutters up": ("hours",),  # in both
    "my pin is #### and it fails": ("pin",),  # in the index alone
    "otp #### never works": ("pin",),  # in the log alone
    "machine ate it": ("card",),  # a file corrected the console
    "blue moon": ("hours",),  # the console corrected a file
    "red sun": ("lost",),  # names no entry
    "do you sell car insurance": (),  # from before the FAQ had that entry
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for file in WRITTEN.glob("smsfaq-*"):
        shutil.copy(file, tmp_path)
    with monkeypatch.context() as patch:  # a zip file's times are local
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield tmp_path
    time.tzset()


def check_labels_arrived(index):
    assert labels(index) == EXPECTED
    index.remove_labels("shutters up")
    index.train()
    assert "shutters up" not in labels(index)
    assert answer(index, "otp 111222 never works") == "pin"
    assert answer(index, "do u sell car insurance") == "car"


def test_a_folder(folder):
    index = Index.open(folder)
    assert answer(index, "my pin is 4821 and it fails") == "pin"
    assert b"is 4821" not in stored_bytes(folder) and b"otp 739201" not in stored_bytes(folder)
    assert (folder / "smsfaq-index.zip").stat().st_mode & 0o777 == 0o600
    (folder / "smsfaq-log.sqlite").unlink()
    check_labels_arrived(index)


def test_a_build_that_renumbers_comes_first(folder):
    index = build(folder, [replace(entry, id=f"new-{entry.id}") for entry in [*FAQ, CAR]])
    assert labels(index)["otp #### never works"] == ("new-pin",)
    assert answer(index, "machine ate it") == "new-card"


def test_a_read_only_folder_is_read_and_left_alone(folder, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    # Modes alone would not stop root.
    monkeypatch.setattr(os, "access", lambda *_: False)
    monkeypatch.setattr(Path, "touch", refuse)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    index = Index.open(folder)
    assert labels(index) == EXPECTED
    assert answer(index, "my pin is 4821 and it fails") == "pin"
    assert {file: file.read_bytes() for file in before} == before


def test_training_is_read_out_of_a_damaged_index(folder):
    (folder / "smsfaq-log.sqlite").unlink()
    stored = folder / "smsfaq-index.zip"
    stored.write_bytes(stored.read_bytes().replace(b"8 to 5", b"9 to 5")[:-30])
    index = Index.build(FAQ, folder)
    assert (index.info().encoder, answer(index, "machine ate it")) == ("none", "card")


@pytest.mark.parametrize("name", ["smsfaq-index.zip", "smsfaq-index.damaged"])
@pytest.mark.parametrize("spoilt", [b"8 to 5", b"shutters"])
def test_the_copy_of_a_damaged_index_keeps_its_labels_masked(folder, name, spoilt):
    damaged = (folder / "smsfaq-index.zip").read_bytes().replace(spoilt, b"\xff" * len(spoilt))
    (folder / name).write_bytes(damaged)
    for _ in range(2):
        build(folder)
        assert b"is 4821" not in stored_bytes(folder)
        assert b"my pin is #### and" in (folder / "smsfaq-index.damaged").read_bytes()


@pytest.mark.parametrize("use", [build, lambda folder: Index.open(folder).labels()])
def test_moving_labels_out_of_a_log_masks_its_messages(folder, use):
    [log] = WRITTEN.parents[1].rglob("log-with-secrets.sqlite")
    shutil.copy(log, folder / "smsfaq-log.sqlite")
    assert b"Summer24" in stored_bytes(folder)
    use(folder)
    assert b"Summer24" not in stored_bytes(folder)


def test_a_cluster(server):
    for name in fresh_name(server):
        dump = gzip.decompress((WRITTEN / "cluster.json.gz").read_bytes()).decode()
        for index, parts in json.loads(dump.replace("smsfaq-written-by-format-1", name)).items():
            documents = parts.pop("documents")
            server.request("PUT", f"/{index}", parts)
            for id, document in documents.items():
                server.request("PUT", f"/{index}/_doc/{id}?refresh=true", document)
        index = Index.open(server.location(name))
        server.request("POST", f"/{name}*/_refresh")
        hits = server.request("GET", f"/{name}*/_search?size=500")["hits"]["hits"]
        stored = str(hits) + str([b64decode(hit["_source"].get("chunk", "")) for hit in hits])
        assert "is 4821" not in stored and "otp 739201" not in stored
        check_labels_arrived(index)
