import os

import pytest
from enrich_support import questions_in, reply_to, rows_of

from smsfaq import Entry, InputError
from smsfaq.enrich import Endpoint, EndpointError, enrich

KEY = "sk-very/secret-123"


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_url_may_stop_anywhere(model, path):
    Endpoint(model.url + path, "tiny").complete("hi", {})
    assert model.requests[0].path == "/v1/chat/completions"
    assert "Authorization" not in model.requests[0].headers


def test_a_busy_server_is_waited_for(run, model, waits):
    model.script = [(429, "", {"Retry-After": "7"}), (503, "loading", {"Retry-After": "soon"})]
    assert run().is_complete
    assert waits == [7, 2]


def test_a_long_wait_ends_the_run(run, model, waits):
    model.script = [(429, "quota", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})]
    with pytest.raises(EndpointError, match=r"429: quota\. Try again later"):
        run()
    assert not waits


def test_only_what_a_cut_reply_lacks_is_asked_again(run, model):
    model.script = [lambda prompt: reply_to(prompt)[:-5], (200, "<html>", {})]
    assert run().is_complete
    assert [list(questions_in(prompt).values()) for prompt in model.prompts[1:]] == [[""], [""]]


def test_a_failed_run_keeps_its_work_and_resumes(run, model, out):
    model.script = [lambda prompt: reply_to(prompt).split("]")[0] + "]", *[(503, "", {})] * 8]
    with pytest.raises(EndpointError):
        run()
    assert rows_of(out) == [("hello When are you open?", "hours")]
    assert run().wordings == 3
    assert "When are you open?" not in questions_in(model.prompts[-1]).values()


def test_a_model_that_never_complies_is_given_up_on(run, model, out):
    model.script = ["I cannot help."] * 20
    with pytest.raises(EndpointError, match="no usable list"):
        run()
    assert len(model.requests) == 6 and not out.exists()


def test_settings_that_a_server_refuses_are_left_out(run, model):
    complaints = ["Use max_completion_tokens, not max_tokens", "bad temperature", "no schemas"]
    model.script = [(400, complaint, {}) for complaint in complaints]
    assert run().is_complete
    assert set(model.requests[-1].body) == {"model", "messages", "max_completion_tokens"}


def test_a_prompt_past_the_context_is_split(run, model):
    model.script = [(400, "the request exceeds the available context size", {})]
    assert run().is_complete
    assert len(model.requests) == 5 and "response_format" in model.requests[-1].body


@pytest.mark.parametrize("status", [200, 401, 404])
def test_the_key_is_sent_but_never_shown_or_stored(run, model, monkeypatch, tmp_path, status):
    monkeypatch.setenv("SMSFAQ_LLM_KEY", f"{KEY}\n")
    model.written = {"When are you open?": [f"open {KEY}"]}
    if status == 200:
        run()
    else:
        model.script = [(status, f"bad key {KEY}", {})]
        with pytest.raises(EndpointError, match=str(status)) as error:
            run()
        assert KEY not in str(error.value)
    assert model.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert not any(KEY in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("localhost:8080", ""),
        ("https://me:secret@model.invalid", ""),
        ("http://model.invalid", "secret"),
        ("https://model.invalid", "secret\nx"),
    ],
)
def test_an_unsafe_endpoint_is_refused_before_any_request(url, key):
    with pytest.raises(InputError) as error:
        Endpoint(url, "tiny", key)
    assert "secret" not in str(error.value)


def test_the_command_names_the_entries_left_without_a_reply(smsfaq, faq, out, model):
    model.script = [lambda prompt: "{" + reply_to(prompt).split("],", 1)[1], "no", "no"]
    arguments = "enrich", faq, "--out", out, "--url", model.url, "--model", "tiny"
    result = smsfaq(*arguments, "--encoder", "none")
    assert result.returncode == 1 and "no usable reply for hours" in result.stderr
    assert "3 of 4 lists done" in result.stderr and "2 wordings and 1 decoys" in result.stdout


def test_a_real_llama_cpp_server(out):
    if not (url := os.environ.get("SMSFAQ_TEST_LLAMA")):
        assert not os.environ.get("CI")
        pytest.skip("Set SMSFAQ_TEST_LLAMA to what `.ci/llama start 9280` prints.")
    faq = [Entry("hours", ("When are you open?",), "Monday to Friday.")]
    with pytest.raises(EndpointError, match="refused access"):
        enrich(faq, out, Endpoint(url, "smollm2", "wrong-key"))
    result = enrich(faq, out, Endpoint(url, "smollm2", "smsfaq-test-key"), per_entry=2, decoys=0)
    assert result.is_complete and result.wordings + len(result.dropped) in (1, 2)
