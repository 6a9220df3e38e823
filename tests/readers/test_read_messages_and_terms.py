"""Labelled messages and abbreviations."""

import tracemalloc

import pytest

from smsfaq.errors import InputError
from smsfaq.readers import MessageFile, ReadOptions, read_messages, read_terms
from smsfaq.records import LabelledMessage

FIRE = """<QUERIES>
<SMS><SMS_QUERY_ID>1</SMS_QUERY_ID><SMS_TEXT>\ufeffwat&amp;#39;s t&amp;notes</SMS_TEXT>
<MATCHES><ENGLISH>E1, E2</ENGLISH><HINDI>NONE</HINDI><MALAYALAM>E9</MALAYALAM></MATCHES></SMS>
<SMS><SMS_QUERY_ID>1</SMS_QUERY_ID><SMS_TEXT>hi</SMS_TEXT>
<MATCHES><ENGLISH>NONE</ENGLISH><HINDI>H1</HINDI></MATCHES></SMS>
<SMS><SMS_QUERY_ID>2</SMS_QUERY_ID><SMS_TEXT>ok</SMS_TEXT><MATCHES/></SMS>
</QUERIES>"""


@pytest.fixture
def write(tmp_path):
    def write_file(text, suffix="csv"):
        path = tmp_path / f"file.{suffix}"
        path.write_text(text, encoding="utf-8")
        return path

    return write_file


def test_fire_labels_follow_the_language(write):
    path = write(FIRE, "xml")
    assert read_messages(path) == [
        LabelledMessage("1", "wat's t&notes", ("E1", "E2")),
        LabelledMessage("1", "hi"),
        LabelledMessage("2", "ok"),
    ]
    assert [message.matches for message in read_messages(path, "hi")] == [(), ("H1",), ()]
    with pytest.raises(InputError, match=r"MATCHES\.ENGLISH.*--matches-column"):
        read_messages(path, "fr")
    options = ReadOptions(matches_column="matches.hindi")
    assert read_messages(path, "fr", options)[1].matches == ("H1",)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", 'id,text,matches\n1,wen u opn,"a, 007"\n2,lol ok,\n3,,\n'),
        ("csv", "Message;Label\nwen u opn;a,007\nlol ok;NONE\n"),
        ("tsv", "wen u opn\ta,007\nlol ok\t\n"),
        ("csv", '1,wen u opn,"a,007"\n2,lol ok,\n'),
        ("jsonl", '{"text": "wen u opn", "matches": ["a", "007"]}\n{"text": "lol ok"}\n'),
        ("yaml", "- text: wen u opn\n  matches: [a, 007]\n- text: lol ok\n  matches:\n"),
    ],
)
def test_message_tables(write, suffix, text):
    assert read_messages(write(text, suffix)) == [
        LabelledMessage("1", "wen u opn", ("a", "007")),
        LabelledMessage("2", "lol ok"),
    ]


def test_a_table_of_messages_takes_little_more_memory_than_its_text(write):
    path = write("id,text,matches\n" + "".join(f"{n},wen u opn {n},a\n" for n in range(5000)))
    read_messages(path)  # loads what is loaded once
    tracemalloc.start()
    try:
        messages = MessageFile(path)
        assert len(messages) == sum(1 for _ in messages) == 5000
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 2 * path.stat().st_size


def test_the_formula_guard_is_removed(write):
    messages = read_messages(write("text,matches\n'=1+1,\n'@you,\n'tis,\n''-x,\n"))
    assert [message.text for message in messages] == ["=1+1", "@you", "'tis", "'-x"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\n1,hi there\n", "--matches-column"),
        ("text,matches\nhi there,a,b\n", "row 2 has 3 cells"),
        ("text,matches\nok,a\nyo,a\nhi, there,\n", "row 4 has 3 cells"),
        ("text,matches\n,a\n", "row 2 has a label and no text"),
        ("text,matches\n" + "hi,a\n" * 300 + "hi, there,a\n", "row 302 has 3 cells"),
        ('{"id": [1, 2], "text": "hi", "matches": "a"}', "several ids"),
    ],
    ids=lambda value: value[:30],
)
def test_message_refusals(write, text, message):
    with pytest.raises(InputError, match=message):
        read_messages(write(text))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", "txt,text\nACC,account\nacc,accident\nacc,account\n"),
        ("csv", "Short form;Meaning\ntxt;text\nacc;account\nacc;accident\n"),
        ("yaml", "txt: text\nacc: [account, accident]\n"),
    ],
)
def test_terms(write, suffix, text):
    assert read_terms(write(text, suffix)) == {"txt": ("text",), "acc": ("account", "accident")}


def test_short_forms_in_a_list_share_a_meaning(write):
    terms = read_terms(write("- {short: [acc, ACCT], meaning: account}", "yaml"))
    assert terms == {"acc": ("account",), "acct": ("account",)}


def test_a_term_needs_a_meaning(write):
    with pytest.raises(InputError, match="row 2 needs both"):
        read_terms(write("acc,account\nbal,\n"))
