"""What every store does: the folder, and the cluster through each client."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from search_server import CLIENTS, fresh_name
from store_support import build, edition, faq

from smsfaq import Entry, Index, StoreError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.stores.locations import open_store
from smsfaq.indexing.stores.store import Query, VersionChangedError


@pytest.fixture(params=["folder", *CLIENTS])
def location(request, tmp_path):
    if request.param == "folder":
        yield str(tmp_path / "index")
    else:
        server = request.getfixturevalue(f"{request.param}_server")
        yield from map(server.location, fresh_name(server))


@pytest.fixture(scope="module")
def corpus():
    return Contents(faq(), "en", "none").corpus()


def test_there_is_no_index_at_first(location):
    store = open_store(location)
    assert (store.current(), store.load()) == (None, None)
    with pytest.raises(StoreError, match="There is no index at"):
        Index.open(location)


def test_files_come_back_whole_and_only_the_current_version_is_replaced(location, corpus):
    store = open_store(location)
    files = {"big.npy": random.Random(0).randbytes(2**21 + 1), "empty": b"", "a.json": b"{}"}
    first = store.publish(files, corpus, None)
    loaded = open_store(location).load()
    assert (loaded.name, loaded.files) == (first, files)

    second = store.publish({"a.json": b"[]"}, corpus, first)
    for stale in (None, first):
        with pytest.raises(VersionChangedError):
            store.publish(files, corpus, stale)
    assert (store.current(), store.load().files) == (second, {"a.json": b"[]"})


def test_search_ranks_entries_by_best_wording_with_ties_to_the_lowest_number(location):
    long_domain, long_word = "d" * 40_000, "x" * 300
    entries = [
        Entry("0", ("red fox dog cat", "red hen dog cat", "red owl dog cat"), domain="Farm"),
        Entry("1", ("red pig",), domain=long_domain),
        Entry("2", ("red pig",), domain="farm"),
        Entry("3", ("red", "red cow dog cat ant")),
        Entry("4", (long_word,)),
    ]
    store, corpus = open_store(location), Contents(entries, "en", "none").corpus()
    search = store.searcher(store.publish({}, corpus, None), corpus).search
    red = {"stems": {"red": 1.0}}
    cases = [
        (Query(red), [3, 1, 2, 0]),
        (Query(red, "farm"), [2, 0]),
        (Query(red, long_domain), [1]),
        (Query({"stems": {"cow": 1.0}}, "farm"), []),
        (Query({"stems": {"fox": 1.0, "pig": 0.1}}), [0, 1, 2]),
        (Query({"stems": {"fox": 0.1, "pig": 1.0}}), [1, 2, 0]),
        (Query({"stems": {long_word: 1.0}}), [4]),
        (Query({"stems": {}}), []),
    ]
    assert search([query for query, _ in cases], 10) == [hits for _, hits in cases]
    assert search([Query(red)], 2) == [[3, 1]]
    assert search([], 10) == []


def test_long_wordings_tie_where_lucene_rounds_their_lengths(location):
    entries = [Entry(str(n), ("red" + " ox" * (41 - n),)) for n in range(4)]  # 42 to 39 words
    store, corpus = open_store(location), Contents(entries, "en", "none").corpus()
    searcher = store.searcher(store.publish({}, corpus, None), corpus)
    assert searcher.search([Query({"stems": {"red": 1.0}})], 4) == [[3, 1, 2, 0]]


@pytest.mark.parametrize("is_first", [True, False])
def test_of_two_builds_at_once_one_whole_version_wins(location, corpus, is_first):
    replacing = None if is_first else open_store(location).publish({}, corpus, None)
    together = threading.Barrier(2)

    def publish(content):
        store = open_store(location)
        together.wait()
        return store.publish({"a": content, "b": content}, corpus, replacing), content

    with ThreadPoolExecutor() as pool:
        builds = [pool.submit(publish, content) for content in (b"1", b"2")]
    winner, loser = sorted(builds, key=lambda build: build.exception() is not None)
    assert isinstance(loser.exception(), VersionChangedError)
    name, content = winner.result()
    version = open_store(location).load()
    assert (version.name, version.files) == (name, {"a": content, "b": content})


def test_a_reader_follows_rebuilds_and_never_mixes_them(location):
    build(location, "0")
    reader, seen = Index.open(location), []
    with ThreadPoolExecutor() as pool:
        building = pool.submit(lambda: [build(location, str(n), 12 * n) for n in (1, 2, 3)])
        while not building.done():
            seen.append(edition(reader))
    assert seen == sorted(seen)
    assert reader.info().version == building.result()[-1].info().version
    assert edition(reader) == "3"


def test_vectors_and_training_are_stored_and_survive_a_rebuild(location, examples):
    trained = Index.build(examples / "faq.csv", location)
    labels = list(trained.labelled(examples / "messages.csv"))
    trained.train(labels[:40])
    opened, texts = Index.open(location), [label.text for label in labels[40:60]]
    assert opened.info() == trained.info()
    assert opened.ask_many(texts) == trained.ask_many(texts)

    kept = [entry for entry in opened.entries.values() if entry.id != "holidays"]
    rebuilt = Index.build([*kept, Entry("goats", ("Do you sell goats?",), "No.")], location)
    changes = rebuilt.report.changes
    assert (changes.added, changes.changed, changes.removed) == (("goats",), (), ("holidays",))
    assert rebuilt.report.encoded == 2  # the new question and its answer
    assert rebuilt.info().labels == 40


def test_the_command_needs_only_the_location(location, smsfaq):
    build(location)
    result = smsfaq("ask", "--json", stdin="hw 2 chng my pin\n", env={"SMSFAQ_INDEX": location})
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout)["matches"][0]["id"] == "pin"
