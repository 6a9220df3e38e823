import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from service_under_test import FAQ, OPEN, UNRELATED, service, small_index

from smsfaq import Entry, Index
from smsfaq.readers import read_messages


@pytest.fixture
def index(tmp_path):
    return small_index(tmp_path / "index")


def test_ask_gives_the_command_lines_objects(index, tmp_path, smsfaq):
    texts = ["wen r u opn", UNRELATED, "", "x" * 2001]
    printed = smsfaq("ask", "--json", "--index", tmp_path / "index", stdin="\n".join(texts))
    expected = list(map(json.loads, printed.stdout.splitlines()))
    with service(index) as client:
        assert [client.post("/ask", json={"text": text}).json() for text in texts] == expected
        assert client.post("/ask/batch", json={"texts": texts}).json() == {"outcomes": expected}


def test_a_rebuild_is_followed_and_keeps_the_log(index, tmp_path):
    with service(index) as client:
        client.post("/ask", json={"text": UNRELATED})
        assert len(client.get("/console/review").json()) == 1
        Index.build([*FAQ, Entry("pizza", (UNRELATED,), "Cheese.")], tmp_path / "index")
        assert client.get("/healthz").json()["entries"] == len(FAQ) + 1
        assert client.get("/console/review").json() == []
        assert client.get("/console/overview").json()["days"][0]["questions"] == 1


def test_rebuilds_under_load_fail_no_request(index, tmp_path, monkeypatch):
    monkeypatch.setattr("smsfaq.index._SECONDS_BETWEEN_LOOKS", 0)
    with service(index) as client, ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: client.post("/ask", json={"text": "wen r u opn"}), range(200))
        for edition in range(5):
            Index.build([*FAQ, Entry("new", (f"Edition {edition}",), "So.")], tmp_path / "index")
        assert {reply.json()["matches"][0]["answer"] for reply in replies} == {FAQ[0].answer}


def test_a_store_fault_is_a_503(index, tmp_path, monkeypatch):
    monkeypatch.setattr("smsfaq.index._SECONDS_BETWEEN_LOOKS", 0)
    with service(index) as client:
        (tmp_path / "index" / "smsfaq-index.zip").unlink()
        assert client.get("/healthz").status_code == 503
        assert client.post("/ask", json={"text": OPEN}).status_code == 503


def test_another_address_needs_a_key(smsfaq):
    run = smsfaq("serve", "--host", "0.0.0.0", env={"SMSFAQ_API_KEY": ""})
    assert run.returncode == 1 and "SMSFAQ_API_KEY" in run.stderr


@pytest.mark.parametrize(("key", "status"), [("", 403), ("key", 401)])
def test_a_gateway_closes_every_other_route(index, key, status):
    with service(index, kannel_secret="secret", api_key=key) as client:
        for path in ("/", "/ask", "/healthz", "/docs", "/openapi.json", "/console/review"):
            assert client.get(path).status_code == status
            assert client.get(path, headers={"X-API-Key": "wrong"}).status_code == status
        assert client.post("/sms/twilio").status_code == 404
        if key:
            assert client.get("/", auth=("anyone", key)).is_success
            assert client.get("/", headers={"X-API-Key": key}).is_success
            assert client.get("/", headers={"Authorization": f"Bearer {key}"}).is_success


def test_other_sites_proxies_and_large_bodies_are_refused(index):
    with service(index) as client:
        for header in (
            {"Origin": "https://other.example"},
            {"Origin": "http://127.0.0.1:9000"},
            {"Sec-Fetch-Site": "same-site"},
            {"Host": "other.example:8000"},
            {"X-Forwarded-For": "192.0.2.1"},
        ):
            assert client.get("/console/review", headers=header).status_code == 403
            assert client.post("/console/retrain", headers=header).status_code == 403
        assert client.post("/ask", content=b" " * 70_000).status_code == 413
        assert client.post("/ask", content=iter([b" " * 70_000])).status_code == 413
        half_emoji, as_json = rb'{"text": "a \ud83d"}', {"Content-Type": "application/json"}
        assert client.post("/ask", content=half_emoji, headers=as_json).json()["text"] == "a \ufffd"


def test_the_access_log_holds_no_text_number_or_secret(index, caplog):
    with caplog.at_level(logging.INFO, "smsfaq"), service(index, kannel_secret="hush") as client:
        client.get("/sms/kannel?secret=hush&from=5550100123&text=pizza")
        client.get("/5550100123")
    lines = [r.getMessage().split()[:3] for r in caplog.records if r.name == "smsfaq.access"]
    assert lines == [["GET", "/sms/kannel", "200"], ["GET", "-", "403"]]


def test_exports_are_inert_and_train_reads_them(index, tmp_path, smsfaq):
    texts = ["=cmd(now)", '\'+hours, "please"', "खुलते कब"]
    with service(index) as client:
        client.put("/console/labels", json={"texts": texts, "entry": "hours"})
        client.post("/ask/batch", json={"texts": [UNRELATED, UNRELATED.upper(), OPEN]})
    for what in ("labels", "gaps"):
        table = smsfaq("export", what, "--index", tmp_path / "index").stdout
        (tmp_path / f"{what}.csv").write_text(table, "utf-8")
        assert '"=' not in table
    (tmp_path / "gaps.csv").write_text(table.replace('"?"', '""'), "utf-8")
    labels, gaps = (read_messages(tmp_path / name) for name in ("labels.csv", "gaps.csv"))
    assert {(m.text, m.matches) for m in labels} == {(text, ("hours",)) for text in texts}
    assert [(m.text.lower(), m.matches) for m in gaps] == [(UNRELATED, ())]


def test_schemathesis_finds_no_server_error(index):
    gateways = {"kannel_secret": "s", "twilio_token": "t", "public_url": "https://sms.example"}
    with service(index, api_key="key", **gateways) as client:
        client.headers["X-API-Key"] = "key"
        schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
        for operation in (result.ok() for result in schema.get_all_operations()):
            modes = list(schemathesis.GenerationMode)
            for mode in modes if operation.body else modes[:1]:

                @settings(max_examples=12, suppress_health_check=list(HealthCheck))
                @given(operation.as_strategy(generation_mode=mode))
                def check(case):
                    body = (
                        case.body
                        if isinstance(case.body, bytes)
                        else json.dumps(case.body, default=str)
                    )
                    headers = {"Content-Type": "application/json"}
                    response = client.request(case.method, case.path, content=body, headers=headers)
                    assert response.status_code < 500

                check()
