"""FAQs in JSON, YAML, XML, Markdown and web pages."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smsfaq.errors import InputError
from smsfaq.readers import ReadOptions, read_faq, read_messages, read_terms

QUESTION = {"@type": "Question", "name": "Open?", "acceptedAnswer": {"text": "<p>007</p>"}}
PAGE = json.dumps({"@graph": [{"@type": "FAQPage", "name": "Help", "mainEntity": [QUESTION]}]})
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(suffix, text):
        path = tmp_path / f"faq.{suffix}"
        path.write_text(text, encoding="utf-8")
        return read_faq([path])

    return write_and_read


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("json", '[{"Question": "Open?", "Answer": "007"}]'),
        ("json", '{"title": "Help", "groups": [{"faqs": [{"q": ["Open?"], "a": "007"}]}]}'),
        ("json", '{"meta": {"v": 1}, "items": [{"title": "Open?", "text": "007"}]}'),
        ("json", '{"Open?": "007"}'),
        ("json", '[["question", "answer"], ["Open?", "007"]]'),
        ("json", '{"qna": [{"qid": "h", "q": ["Open?"], "a": "007", "r": {"title": "x"}}]}'),
        ("jsonl", '\n{"question": "Open?", "answer": "007"}\n'),
        ("txt", '{"question": "Open?", "answer": "007"}\n'),
        ("jsonld", PAGE),
        ("html", f'<html><script type="application/ld+json">{PAGE}</script><p>Hi</p></html>'),
        ("yaml", "- question: Open?\n  answer: 007\n"),
        ("yaml", "base: &b {answer: 007}\nfaq:\n- <<: *b\n  question: Open?\n"),
        ("yml", "hours:\n  question: Open?\n  answer: |\n    007\n"),
        ("md", "---\ntitle: Help\n---\n# Help\nWelcome.\n## 1. **Open?**\n007\n\n---\n"),
        ("md", "Open?\n=====\n007\n"),
        ("xml", "<FAQS><FAQ><QUESTION>Open?</QUESTION><ANSWER>0<b>0</b>7</ANSWER></FAQ></FAQS>"),
    ],
)
def test_shapes(read, suffix, text):
    assert [(entry.wordings, entry.answer) for entry in read(suffix, text)] == [(("Open?",), "007")]


@pytest.mark.parametrize("suffix", ["json", "yaml"])
@pytest.mark.parametrize("value", ["1.50", "1e3", "true", "12345678901234567890"])
def test_bare_values_stay_as_written(read, suffix, value):
    assert read(suffix, f'[{{"question": "Why?", "answer": {value}}}]')[0].answer == value


def test_yaml_words_and_lines(read):
    entries = read("yaml", "a:\n  q: Dogs?\n  a: no\nb:\n  q: [Cats?, Pets?]\n  a: null\n")
    assert [(entry.id, entry.wordings, entry.answer) for entry in entries] == [
        ("a", ("Dogs?",), "no"),
        ("b", ("Cats?", "Pets?"), ""),
    ]
    assert entries[1].source.endswith("faq.yaml, line 5")


def test_kendra_access_lists_are_withheld(read, caplog):
    documents = [
        {"Question": "Open?", "Answer": "8", "Attributes": {"_category": "shop"}},
        {"Question": "Pay?", "Answer": "9", "AccessControlList": [{"Name": "hr"}]},
    ]
    [entry] = read("json", json.dumps({"SchemaVersion": 1, "FaqDocuments": documents}))
    assert (entry.answer, entry.domain) == ("8", "shop")
    assert "item 2: skipped" in caplog.text


def test_rasa_joins_two_files(tmp_path):
    nlu, domain = tmp_path / "nlu.yml", tmp_path / "domain.yml"
    nlu.write_text(
        "nlu:\n- intent: greet\n  examples: |\n    - hi\n"
        "- intent: faq/hours\n  examples: |\n    - Open [today](day)?\n    - Hours?\n"
    )
    domain.write_text("responses:\n  utter_hi:\n  - text: Hi\n  utter_faq/hours:\n  - text: At 8\n")
    [entry] = read_faq([nlu, domain])
    assert (entry.id, entry.answer) == ("faq/hours", "At 8")
    assert entry.wordings == ("Open today?", "Hours?")


def test_schema_answers_become_plain_text_with_their_links(read):
    answer = {"text": '<p>Tea &amp; cake</p><p>See <a href="https://example.org">this</a>.</p>'}
    [entry] = read("json", json.dumps(QUESTION | {"acceptedAnswer": answer}))
    assert entry.answer == "Tea & cake\nSee this (https://example.org)."


@pytest.mark.parametrize(
    "text", ["Ask at A&E", "Q&A; terms & fees", "if a < b", "https://a.example"]
)
def test_plain_schema_answers_stay_as_written(read, text):
    [entry] = read("json", json.dumps(QUESTION | {"acceptedAnswer": {"text": text}}))
    assert entry.answer == text


def test_markdown_sections_are_domains(read):
    entries = read(
        "md",
        "# Help\n## Shop\n### Open?\nYes\n#### Sundays\n```\n# no?\n```\n"
        "## Post\n### Lost parcel\nCall\n### Cost?\n£5\n## Anything else?\nWrite\n",
    )
    assert [(entry.wordings[0], entry.answer, entry.domain) for entry in entries] == [
        ("Open?", "Yes\n#### Sundays\n```\n# no?\n```", "Shop"),
        ("Lost parcel", "Call", "Post"),
        ("Cost?", "£5", "Post"),
        ("Anything else?", "Write", ""),
    ]


def test_fire_ids_used_twice_merge(read):
    record = "<FAQ><FAQID>E1</FAQID><DOMAIN>D</DOMAIN><QUESTION>{}</QUESTION><ANSWER /></FAQ>\n"
    [entry] = read("xml", f"<FAQS>\n{record.format('one')}{record.format('two')}</FAQS>")
    assert (entry.id, entry.wordings, entry.domain) == ("E1", ("one", "two"), "D")
    assert entry.source.endswith("faq.xml, line 2")


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("jsonl", '{"q": "Open?"}\n{"q": }\n', "line 2: this is not valid JSON"),
        ("json", '[{"q": "Open?", "a": "8"}, {"a": "9"}]', "item 2: the answer '9'"),
        ("json", "[" * 100_000, "nested too deeply"),
        ("yaml", "[" * 60 + "]" * 60, "nested too deeply"),
        ("yaml", "- q: Open?\n  a: 8\n  q: Cost?\n  a: 5\n", "line 1: the key 'q' has two"),
        ("yaml", "- q: Open?\n  a: Note: closed\n", "line 2: this is not valid YAML"),
        ("yaml", "shop:\n  Open?: 8\npost:\n  Cost?: 5\n", "cannot tell which part"),
        ("yaml", ALIAS_BOMB, "aliases repeat too much"),
        ("xml", '<!DOCTYPE a [<!ENTITY b "c">]><FAQS>&b;</FAQS>', "entities"),
        ("xml", "<FAQS>\n<FAQ>a & b</FAQ></FAQS>", "line 2: this is not valid XML"),
        ("md", "Just text.", "no headings"),
        ("html", "<p>Hi</p>", "no schema.org"),
        ("xls", "x", r"Save it as \.xlsx"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(read, suffix, text, message):
    with pytest.raises(InputError, match=rf"faq\.{suffix}.*{message}"):
        read(suffix, text)


@pytest.mark.parametrize("markup", ["<![what]", "&#" + "9" * 5000 + ";"], ids=["section", "number"])
def test_markup_that_cannot_be_parsed_is_text(tmp_path, markup):
    path = tmp_path / "faq.jsonld"
    path.write_text(json.dumps(QUESTION | {"acceptedAnswer": {"text": markup}}))
    assert read_faq([path])[0].answer == markup


def test_half_a_character_from_a_named_encoding_is_replaced(tmp_path):
    path = tmp_path / "faq.xml"
    path.write_text("<FAQS><FAQ><QUESTION>Why +2D0-</QUESTION></FAQ></FAQS>")
    assert read_faq([path], ReadOptions("utf-7"))[0].wordings == ("Why ?",)


WORDS = st.sampled_from(
    ["question", "answer", "id", "text", "matches", "nlu", "Why?", "", "\ud83d"]
)
TREES = st.recursive(
    WORDS | st.none() | st.integers(),
    lambda trees: st.lists(trees, max_size=3) | st.dictionaries(WORDS, trees, max_size=3),
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(TREES.map(json.dumps), st.sampled_from(["json", "yaml", "csv", "md"]))
def test_only_input_errors_escape(text, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"file.{suffix}")
        path.write_text(text)
        for reader in lambda path: read_faq([path]), read_messages, read_terms:
            with contextlib.suppress(InputError):
                assert reader(path)
