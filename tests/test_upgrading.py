"""format-1.zip is a trained index with the old default encoder, as that release wrote it."""

import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from search_server import fresh_name

from smsfaq import Entry, Index, LabelledMessage, StoreError
from smsfaq.encoders.minilm import MINILM
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.stores.locations import open_store
from smsfaq.snapshot import Snapshot

FORMAT_1 = Path(__file__).with_name("format-1.zip")
FAQ = [Entry("hours", ("When are you open?",), "8 to 5."), Entry("pin", ("Reset my PIN",), "App.")]


def stored(location, name="settings.json"):
    return json.loads(open_store(location).load().files[name])


def publish_format_1(location, **settings):
    with zipfile.ZipFile(FORMAT_1) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name != "seal"}
    files["settings.json"] = json.dumps(json.loads(files["settings.json"]) | settings).encode()
    open_store(location).publish(files, Contents.from_files(files, "").corpus(), None)


@pytest.fixture(params=["folder", "cluster"])
def old(request, tmp_path):
    if request.param == "folder":
        shutil.copy(FORMAT_1, tmp_path / "smsfaq-index.zip")
        yield str(tmp_path)
    else:
        server = request.getfixturevalue("opensearch_server")
        for location in map(server.location, fresh_name(server)):
            publish_format_1(location)
            yield location


def check_upgraded(index):
    about = index.info()
    assert (about.encoder, about.entries, about.terms, about.labels) == ("smsfaq", 18, 1, 3)
    assert index.current().contents.training.shipped_hash
    assert index.ask("my plastic has vanished").matches[0].id == "card-lost"
    assert index.ask("wat tym do u opn").matches[0].id == "hours"


def test_two_processes_upgrade_at_once_with_no_network(old, smsfaq, tmp_path_factory):
    offline = {"HF_HUB_CACHE": str(tmp_path_factory.mktemp("cache")), "HF_HUB_OFFLINE": "1"}
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: smsfaq("info", "--json", "--index", old, env=offline), "ab"))
    assert [run.returncode for run in runs] == [0, 0], [run.stderr for run in runs]
    index = Index.open(old)
    assert {json.loads(run.stdout)["version"] for run in runs} == {index.info().version}
    assert (stored(old)["format"], stored(old)["encoder"], len(index.labels())) == (2, "smsfaq", 3)
    check_upgraded(index)


def test_an_index_that_cannot_be_written_is_upgraded_in_memory(old, monkeypatch, caplog):
    def refuse(*_, **__):
        raise StoreError("Permission denied")

    # Modes would not stop root, and the test server has no accounts.
    monkeypatch.setattr(type(open_store(old)), "publish", refuse)
    monkeypatch.setattr("smsfaq.labels.store.LabelStore.write", refuse)
    for _ in range(2):
        check_upgraded(Index.open(old))
    assert caplog.text.count("To make that permanent") == 1
    assert stored(old)["format"] == 1


def test_a_build_upgrades_too(old):
    with zipfile.ZipFile(FORMAT_1) as archive:
        rows = json.loads(archive.read("entries.json"))
    check_upgraded(Index.build([Entry(id, tuple(own), *rest) for id, own, *rest in rows], old))


def test_an_encoder_that_was_named_is_kept(tmp_path):
    publish_format_1(tmp_path / "old", encoder="none")
    Index.build(FAQ, tmp_path / "new", encoder=MINILM)
    assert Index.open(tmp_path / "old").info().encoder == "none"
    assert stored(tmp_path / "old", "training.json")["shipped_hash"]
    assert Index.open(tmp_path / "new").info().encoder == MINILM


@pytest.mark.parametrize("changed", ["encoder", "reranker"])
def test_new_shipped_models_are_taken_up_once(tmp_path, changed):
    index = Index.build(FAQ, tmp_path)
    index.train([LabelledMessage("1", "shutters up", ("hours",))])
    now, expected = index.current(), index.ask("opening times")
    training = replace(now.contents.training, reranker={"features": ["gone"]})
    if changed == "encoder":
        earlier = replace(now.contents, training=training, encoder_hash="earlier")
    else:
        earlier = replace(now.contents, training=replace(training, shipped_hash="earlier"))
    version = Snapshot.publish(now.store, earlier, now.version).version

    assert index.info().version == version  # a running program upgrades in memory only
    assert index.ask("opening times") == expected
    upgraded = Index.open(tmp_path)
    assert upgraded.ask("opening times") == expected
    assert bool(upgraded.current().contents.vectors.encoded) == (changed == "encoder")
    assert version != upgraded.info().version == Index.open(tmp_path).info().version
