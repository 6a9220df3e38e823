"""URLs, credentials and TLS, against a mock server."""

import logging
import ssl
import subprocess
import sys
import traceback
from base64 import b64encode

import pytest
from search_server import CLIENTS, Proxy, Server
from store_support import build, error_reply

from smsfaq import InputError, StoreError
from smsfaq.indexing.stores.cluster.settings import ClusterSettings, Node
from smsfaq.indexing.stores.locations import open_store

SECRET = "hunter2/#@"
BASIC = "Basic " + b64encode(f"ann:{SECRET}".encode()).decode()
NO_INDEX = 404, error_reply(404, "index_not_found_exception")


@pytest.fixture(params=CLIENTS)
def location_at(request, monkeypatch):
    monkeypatch.setattr("smsfaq.indexing.stores.cluster.client.PAUSES", (0,))
    return lambda url: Server(url, request.param).location("faq")


def test_a_url_with_every_part():
    settings = ClusterSettings.read(
        f"opensearch+https://ann:{SECRET}@a.test,[::1]:9201/search/faq/"
    )
    assert settings.location == "opensearch+https://a.test,[::1]:9201/search/faq"
    assert settings.nodes == (
        Node("https", "a.test", 443, "/search"),
        Node("https", "::1", 9201, "/search"),
    )
    assert (settings.name, settings.authorization, settings.layout) == ("faq", BASIC, {})
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("url", "variables", "message"),
    [
        ("http://ann:hunter2@127.0.0.1:1", {}, "must look like"),
        ("ftp://127.0.0.1:1/faq", {}, "must look like"),
        ("http:/127.0.0.1:1/faq", {}, "must look like"),
        ("http://127.0.0.1:1/FAQ", {}, "lower-case"),
        ("http://127.0.0.1:1/faq*", {}, "lower-case"),
        ("http://127.0.0.1:1/_all", {}, "lower-case"),
        ("http://127.0.0.1:1/faq?key=hunter2", {}, "lower-case"),
        ("http://127.0.0.1:99999/faq", {}, "port"),
        ("http://127.0.0.1:1/faq", {"SHARDS": "0"}, "SMSFAQ_ES_SHARDS must be"),
        ("http://127.0.0.1:1/faq", {"PASSWORD": SECRET}, "Set both"),
        ("http://127.0.0.1:1/faq", {"API_KEY": "hunter2\nx"}, "on one line"),
        ("https://127.0.0.1:1/faq", {"CA_CERT": "missing.pem"}, "PEM"),
    ],
)
def test_bad_settings_are_refused_before_any_request(url, variables, message, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(f"SMSFAQ_ES_{name}", value)
    with pytest.raises(InputError, match=message) as caught:
        open_store(url)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("status", [401, 403, 500])
@pytest.mark.parametrize(
    ("variables", "header"),
    [({"USER": "ann", "PASSWORD": SECRET}, BASIC), ({"API_KEY": SECRET}, f"ApiKey {SECRET}")],
)
def test_credentials_are_sent_and_never_shown(
    location_at, variables, header, status, monkeypatch, caplog
):
    for name, value in variables.items():
        monkeypatch.setenv(f"SMSFAQ_ES_{name}", value)
    caplog.set_level(logging.DEBUG)
    sent = set()

    def echo(request):
        sent.add(request.headers["authorization"])
        return status, error_reply(status, "security_exception", f"bad {header} {SECRET}")

    with Proxy(echo) as mock, pytest.raises(StoreError, match=f"HTTP {status}") as caught:
        open_store(location_at(mock.url)).current()
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text
    assert sent == {header}
    assert "hunter2" not in shown and header.split()[1] not in shown


def test_tls_checks_the_authority_and_the_host_name(location_at, tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with Proxy(lambda _: NO_INDEX, context) as mock:
        with pytest.raises(StoreError, match="failed the TLS check"):
            open_store(location_at(mock.url)).current()
        monkeypatch.setenv("SMSFAQ_ES_CA_CERT", str(certificate))
        assert open_store(location_at(mock.url)).current() is None
        with pytest.raises(StoreError, match="failed the TLS check"):
            open_store(location_at(mock.url.replace("127.0.0.1", "localhost"))).current()


@pytest.mark.parametrize("reply", [(404, {}), (404, "Not found"), (200, "Welcome")])
def test_another_web_server_is_not_an_empty_cluster(location_at, reply):
    with Proxy(lambda _: reply) as mock, pytest.raises(StoreError, match=r"404|not of the kind"):
        open_store(location_at(mock.url)).current()


def test_the_command_reports_a_dead_server_in_one_line(smsfaq):
    with Proxy(lambda _: None) as mock:
        result = smsfaq("ask", "hi", "--index", mock.url.replace("//", "//ann:hunter2@") + "/faq")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == (
        f"Error: The server for {mock.url}/faq cannot be reached. "
        "Check the URL, and that the server is running.\n"
    )


def test_elasticsearch_client_pointed_at_opensearch(opensearch_server):
    with pytest.raises(StoreError, match=r"opensearch\+http\(s\):// for OpenSearch"):
        build(f"{opensearch_server.url}/smsfaq-test-wrong-client")


def test_a_folder_imports_no_client_library():
    program = (
        "import sys, smsfaq.index as i; i.open_store('folder');"
        "assert not {'elasticsearch', 'opensearchpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
