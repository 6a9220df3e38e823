"""A server fault is retried or raised. It is never "no answer"."""

import json
import time

import pytest
from store_support import build, edition, error_reply

from smsfaq import Index, StoreError

WHOLE = {"total": 3, "successful": 3, "failed": 0}


def item(reply):
    return 200, {"responses": [reply]}


PASSING_FAULTS = [
    (None, "cannot be reached"),
    ((429, error_reply(429, "circuit_breaking_exception")), "overloaded"),
    ((502, {"message": "Bad gateway"}), "HTTP 502"),
    (item(error_reply(429, "rejected_execution_exception")), "overloaded"),
    (item(error_reply(503, "search_phase_execution_exception")), "lost a shard"),
    (item({"_shards": WHOLE | {"successful": 2}}), "could not use every shard"),
    (item({"_shards": WHOLE, "timed_out": True}), "could not use every shard"),
]
LASTING_FAULTS = [
    ((401, error_reply(401, "security_exception")), "did not accept the credentials"),
    ((403, error_reply(403, "security_exception")), "privileges"),
    (item(error_reply(400, "index_closed_exception")), "index_closed_exception"),
    ((200, {}), "not of the kind"),
    ((200, {"responses": []}), "not of the kind"),
]


def test_faults_in_a_search(meddler):
    index = build(meddler.location)
    for faults, attempts in ((PASSING_FAULTS, 3), (LASTING_FAULTS, 1)):
        for reply, message in faults:
            meddler.on("_msearch", lambda _, reply=reply: reply)
            with pytest.raises(StoreError, match=message):
                edition(index)
            assert meddler.count("_msearch") == attempts
    for reply, _ in PASSING_FAULTS:
        meddler.on("_msearch", lambda _, reply=reply: reply, times=2)
        assert edition(index) == "first"


def test_a_timeout_is_retried_once(meddler, cluster_location, monkeypatch):
    build(cluster_location)
    monkeypatch.setenv("SMSFAQ_ES_TIMEOUT", "1")
    meddler.on("_mapping", lambda _: time.sleep(3))
    with pytest.raises(StoreError, match="did not reply in time"):
        Index.open(meddler.location)
    assert meddler.count("_mapping") == 2


def test_a_shard_that_no_node_holds(meddler, server):
    index = build(meddler.location)
    version = index.info().version
    settings = {"number_of_shards": 3, "routing.allocation.total_shards_per_node": 2}
    definition = server.request("GET", f"/{version}")[version] | {"settings": settings}
    server.request("DELETE", f"/{version}")
    server.request("PUT", f"/{version}?wait_for_active_shards=0", definition)
    for use in (lambda: edition(index), lambda: Index.open(meddler.location)):
        with pytest.raises(StoreError, match="lost a shard"):
            use()


def test_a_dead_node_is_passed_over(meddler, server, index_name):
    build(meddler.location)
    meddler.on("", lambda _: None)
    both = meddler.location.replace(f"/{index_name}", f",{server.url.split('//')[1]}/{index_name}")
    index = Index.open(both)
    assert [edition(index) for _ in range(5)] == ["first"] * 5
    assert meddler.requests


def failing_last_item(meddler, status):
    def answer(request):
        request.body = b"".join(request.body.splitlines(keepends=True)[:-2])
        del request.headers["content-length"]
        _, reply = meddler.send(request)
        reply["items"].append({"create": error_reply(status, "item_exception")})
        return 200, reply

    return answer


def test_only_the_bulk_item_that_was_turned_away_is_sent_again(meddler):
    meddler.on("_bulk", failing_last_item(meddler, 429), times=1)
    build(meddler.location)
    action, _ = [r for r in meddler.requests if "_bulk" in r.path][1].body.splitlines()
    assert json.loads(action) == {"create": {"_id": "4"}}
    assert edition(Index.open(meddler.location)) == "first"


@pytest.mark.parametrize(("status", "message"), [(400, "item_exception"), (201, "kept 6 of 7")])
def test_a_missing_document_stops_the_build(meddler, server, index_name, status, message):
    old = build(meddler.location, "old")
    meddler.on("_bulk", failing_last_item(meddler, status), times=1)
    with pytest.raises(StoreError, match=message):
        build(meddler.location, "new")
    assert (edition(old), server.indexes(index_name)) == ("old", [old.info().version])


def test_a_build_survives_the_loss_of_every_first_reply(meddler, server, index_name):
    build(meddler.location, "old")
    seen = set()

    def lose_first_reply(request):
        reply, key = meddler.send(request), (request.path, request.body)
        return reply if key in seen else seen.add(key)

    meddler.on("", lose_first_reply)
    assert edition(build(meddler.location, "new")) == "new"
    assert len(server.indexes(index_name)) == 2
