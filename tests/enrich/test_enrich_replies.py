import json

import pytest
from enrich_support import FAQ
from hypothesis import given
from hypothesis import strategies as st

from smsfaq import Entry
from smsfaq.enrich.prompts import prompt, wording_task
from smsfaq.enrich.replies import read_lone_list, read_reply

ENTRIES = [Entry(str(n), (line,), "[1] - yes") for n, line in enumerate(FAQ.splitlines()[1:3])]
TASKS = {task.key: task for task in (wording_task(entry, 2) for entry in ENTRIES)}
A, B = TASKS
LISTS = {A: ["i can't come, so when", "open late"], B: ["cost to send", "कितना पैसा"]}
PLAIN, INDENTED = json.dumps(LISTS, ensure_ascii=False), json.dumps(LISTS, indent=2)


def bullets(heading, mark):
    return "\n".join(
        heading.format(key) + "".join(f"\n{mark} {text}" for text in texts)
        for key, texts in LISTS.items()
    )


@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        f"Sure! Here [as asked]:\n```json\n{INDENTED}\n```\nShall I add more to {A}?",
        f'<think>{A}: ["draft"]</think>{PLAIN}',
        PLAIN.replace('["', "[“").replace('", "', "”, “").replace('"]', "”]"),
        PLAIN.replace("]", ",]"),
        PLAIN.replace("[", "\\[").replace("]", "\\]"),
        "\n".join(f"> {line}" for line in INDENTED.splitlines()),
        INDENTED.replace("\n", "\r\n"),
        repr(LISTS),
        json.dumps([{"key": key, "messages": texts} for key, texts in LISTS.items()]),
        json.dumps({key: [{"text": text} for text in texts] for key, texts in LISTS.items()}),
        bullets("**Key: {}**\n", "-") + "\n\nHope that helps!",
        bullets("### {} (hours)", "1."),
        prompt(list(TASKS.values()), ENTRIES) + "Assistant said:\n" + PLAIN,
    ],
)
def test_a_reply_is_read_however_it_is_wrapped(reply):
    assert read_reply(reply, TASKS) == LISTS


@pytest.mark.parametrize("reply", [PLAIN, INDENTED])
def test_a_reply_cut_anywhere_gives_only_whole_lists(reply):
    found = [read_reply(reply[:end], TASKS) for end in range(len(reply))]
    assert all(lists in ({}, {A: LISTS[A]}, LISTS) for lists in found)
    assert {A: LISTS[A]} in found


def test_what_is_no_message_is_left_out():
    texts = [7, None, "", "...", "x" * 301, "a\x1b\nb\ud800", "a b"]
    assert read_reply(json.dumps({A: texts, "q0123456789": ["stale"]}), TASKS) == {A: ["a b"]}


def test_a_lone_list_needs_no_key_but_a_refusal_is_no_list():
    assert read_lone_list('{"wordings": ["a", "b"]}', TASKS[A]) == ["a", "b"]
    assert read_lone_list("- a\n- b", TASKS[A]) == ["a", "b"]
    assert read_lone_list("I cannot help.\nSorry.", TASKS[A]) == []
    assert read_lone_list(json.dumps({B: ["a"]}), TASKS[A]) == []


@given(st.lists(st.sampled_from([A, B, *"[]{}\"'“”,:\\\n- ", "word", "<think>"])).map("".join))
def test_no_reply_breaks_the_reader(reply):
    assert all(key in TASKS and all(texts) for key, texts in read_reply(reply, TASKS).items())
