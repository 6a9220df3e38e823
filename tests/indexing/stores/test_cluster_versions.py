"""How versions are laid out, swapped and cleaned up in a cluster."""

from itertools import count

import pytest
from store_support import build, edition

from smsfaq import Index, StoreError
from smsfaq.indexing.stores.locations import open_store
from smsfaq.indexing.stores.store import DamagedIndexError, VersionChangedError


def test_three_shards_give_the_embedded_outcomes(
    cluster_location, server, index_name, bank, examples, monkeypatch
):
    monkeypatch.setenv("SMSFAQ_ES_SHARDS", "3")
    monkeypatch.setenv("SMSFAQ_ES_REPLICAS", "0")
    build(cluster_location)
    monkeypatch.undo()  # a rebuild keeps the layout
    index = Index.build(examples / "faq.csv", cluster_location, encoder=bank.info().encoder)
    (stored,) = server.request("GET", f"/{index_name}/_settings").values()
    settings = stored["settings"]["index"]
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("3", "0")
    texts = [message.text for message in bank.labelled(examples / "messages.csv")]
    assert index.ask_many(texts) == bank.ask_many(texts)


def test_a_batch_is_one_request(meddler):
    index = build(meddler.location)
    index.ask_many(["lost card", "monthly fee", "new pin"])
    assert meddler.count("_msearch") == 1


@pytest.mark.parametrize("kind", ["index", "alias"])
def test_a_name_that_smsfaq_did_not_make_is_refused(cluster_location, server, index_name, kind):
    theirs = index_name if kind == "index" else f"{index_name}-theirs"
    server.request("PUT", f"/{theirs}", {"aliases": {index_name: {}} if kind == "alias" else {}})
    before = server.request("GET", f"/{index_name}*")
    with pytest.raises(StoreError, match="is not an smsfaq index, and was left as it is"):
        build(cluster_location)
    assert server.request("GET", f"/{index_name}*") == before


def test_clean_up_deletes_only_its_own_old_versions(cluster_location, server, index_name):
    pinned = build(cluster_location).info().version
    server.request("PUT", f"/{pinned}/_alias/{index_name}-pinned")
    copy = {"mappings": server.request("GET", f"/{pinned}")[pinned]["mappings"]}
    others = {f"{index_name}-log": {}, f"{index_name}-v1": {}, f"{pinned}-backup": copy}
    for name, definition in others.items():
        server.request("PUT", f"/{name}", definition)
    neighbour = build(f"{cluster_location}-vet").info().version
    versions = [build(cluster_location).info().version for _ in range(3)]
    assert server.indexes(index_name) == sorted([pinned, neighbour, *others, *versions[1:]])


def test_a_reader_whose_version_was_deleted_moves_on(cluster_location, monkeypatch):
    monkeypatch.setattr("smsfaq.index._SECONDS_BETWEEN_LOOKS", 1000)
    reader = build(cluster_location, "first")
    build(cluster_location, "second", 12)
    assert edition(reader) == "first"
    build(cluster_location, "third", 24)
    assert edition(reader) == "third"


def test_a_build_cut_off_at_any_step_leaves_a_whole_version(
    meddler, cluster_location, server, index_name
):
    old = build(cluster_location, "old").info().version
    for steps in count():
        meddler.on("", lambda r, n=steps: meddler.send(r) if len(meddler.requests) <= n else None)
        try:
            build(meddler.location, "new", 12)
        except StoreError as error:
            assert "cannot be reached" in str(error)
        if (current := open_store(cluster_location).current()) != old:
            break
        assert edition(Index.open(cluster_location)) == "old"
    assert len(server.indexes(index_name)) > 5
    assert edition(Index.open(cluster_location)) == "new"
    last = build(cluster_location).info().version
    assert server.indexes(index_name) == sorted([current, last])


@pytest.mark.parametrize("step", ["_bulk", "/_aliases"])
def test_an_overtaken_build_leaves_nothing(meddler, cluster_location, server, index_name, step):
    def overtake(request):
        build(cluster_location, "faster")
        return meddler.send(request)

    meddler.on(step, overtake, times=1)
    with pytest.raises(VersionChangedError):
        build(meddler.location, "slower")
    winner = Index.open(cluster_location)
    assert (edition(winner), server.indexes(index_name)) == ("faster", [winner.info().version])


@pytest.mark.parametrize(
    ("method", "id", "body"),
    [("DELETE", "0", None), ("PUT", "entries.json-0", {"chunk": "W10="})],
)
def test_damage_is_reported_and_a_rebuild_mends_it(cluster_location, server, method, id, body):
    version = build(cluster_location).info().version
    server.request(method, f"/{version}/_doc/{id}?refresh=true", body)
    with pytest.raises(DamagedIndexError):
        Index.open(cluster_location)
    assert edition(build(cluster_location, "mended")) == "mended"


def test_indexes_from_other_releases(meddler, server, caplog):
    version = build(meddler.location).info().version
    manifest = server.request("GET", f"/{version}")[version]["mappings"]["_meta"]["smsfaq"]
    # Stored indexes must keep opening, so a change to these needs a new format.
    assert set(manifest) == {
        "format",
        "alias",
        "index",
        "files",
        "wordings",
        "analysis",
        "settings",
    }
    assert (manifest["format"], set(manifest["files"][0])) == (1, {"name", "chunks", "sha256"})

    def rewrite(**changes):
        server.request("PUT", f"/{version}/_mapping", {"_meta": {"smsfaq": manifest | changes}})

    rewrite(analysis="another stemmer")
    assert edition(Index.open(meddler.location)) == "first"
    assert meddler.count("_msearch") == 0
    assert "Run `smsfaq index` to search on the server again" in caplog.text

    rewrite(format=2)
    for use in (Index.open, build):
        with pytest.raises(StoreError, match="Upgrade smsfaq"):
            use(meddler.location)
