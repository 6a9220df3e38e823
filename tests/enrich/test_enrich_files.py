import pytest
from enrich_support import FAQ, questions_in, reply_to, rows_of
from filelock import FileLock

from smsfaq import Index, InputError
from smsfaq.enrich import enrich
from smsfaq.readers.messages import read_messages

HOURS = "When are you open?"


def test_only_changed_entries_are_asked_again(run, faq, out, model):
    run()
    first = out.read_bytes()
    run()
    assert out.read_bytes() == first and len(model.prompts) == 1
    faq.write_text(FAQ.replace("above 50", "above 60").replace("hours,", "times,"))
    run()
    assert list(questions_in(model.prompts[1]).values()) == ["How much is delivery?"]
    assert [id for _, id in rows_of(out)] == ["times", "delivery", "refund", ""]


def test_another_faq_gets_its_own_decoys(run, faq, model):
    run()
    faq.write_text("question,answer\nWhere is the clinic?,By the market.\n")
    run()
    assert list(questions_in(model.prompts[1]).values()) == ["Where is the clinic?", ""]


def test_plain_mistakes_are_dropped_and_hard_wordings_kept(run, out, model):
    hard = "my shift ends late so will anyone still be there"
    model.written = {
        HOURS: [hard, hard.upper(), "how much is the delivery", "when are you open"],
        "": ["what is the refund policy", "do you sell goats"],
    }
    assert {dropped.text: dropped.reason for dropped in run(encoder=None).dropped} == {
        "how much is the delivery": "fits delivery",
        "when are you open": "is a question of hours",
        "what is the refund policy": "fits refund",
    }
    assert [row for row in rows_of(out) if "hello" not in row[0]] == [
        (hard, "hours"),
        ("do you sell goats", ""),
    ]


def test_a_text_written_for_two_entries_goes_to_one_at_most(run, out, model):
    model.written = {HOURS: ["delivery"], "How much is delivery?": ["delivery"]}
    run()
    assert [id for text, id in rows_of(out) if text == "delivery"] == ["delivery"]


def test_entries_without_ids_get_those_of_an_index(run, faq, out, tmp_path):
    faq.write_text("\n".join(line.split(",", 1)[1] for line in FAQ.splitlines()))
    run()
    index = Index.build(faq, tmp_path / "index", wordings=out)
    entries = index.entries
    assert len(index.current().contents.written) == 4
    assert rows_of(out)[:3] == [(f"hello {e.wordings[0]}", id) for id, e in entries.items()]


def test_a_formula_stays_text(run, out, model):
    model.written = {HOURS: ['=HYPERLINK("open")', "@shop öffnen"]}
    run()
    run()
    assert [text for text, _ in rows_of(out)[:2]] == ['\'=HYPERLINK("open")', "'@shop öffnen"]
    assert read_messages(out)[0].text == '=HYPERLINK("open")'


def test_the_users_edits_last(run, faq, out, model):
    model.written = {HOURS: ["open late", "open early", "open sundays"]}
    run()
    edited = [("open late", "refund"), ("open on sundays", "hours"), *rows_of(out)[3:]]
    out.write_text("text;matches\r\n" + "".join(f"{text};{id}\r\n" for text, id in edited))
    run()
    assert sorted(rows_of(out)) == sorted(edited)
    faq.write_text(FAQ.replace("hours,", "times,").replace("8 to 5", "8 to 6"))
    run()
    assert rows_of(out)[3:] == [("open late", "refund"), ("open on sundays", "times")]


def test_an_interrupted_write_is_not_taken_for_an_edit(run, faq, out, monkeypatch):
    run()
    faq.write_text(FAQ.replace("hours,", "times,"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("smsfaq.enrich.output.safe_csv", lambda *_: 1 / 0)
        run()
    run()
    assert [id for _, id in rows_of(out)] == ["times", "delivery", "refund", ""]


def test_a_deleted_output_comes_back_without_a_request(run, out, model):
    run()
    out.unlink()
    assert run().wordings == 3 and len(model.prompts) == 1


@pytest.mark.parametrize(
    ("has_run", "text"),
    [(False, "text,matches\nhi,hours\n"), (True, FAQ), (True, "text,matches\nhi,hours,note\n")],
)
def test_a_file_that_would_lose_something_is_left_alone(run, out, model, has_run, text):
    if has_run:
        run()
    out.write_text(text)
    with pytest.raises(InputError, match="another --out"):
        run()
    assert out.read_text() == text and len(model.prompts) == has_run


def test_bad_input_is_refused(run, faq, out):
    for target in (faq, out.with_suffix(".xlsx"), out / "written.csv"):
        with pytest.raises(InputError):
            enrich(faq, target)
    with pytest.raises(InputError, match="1 to 20"):
        run(per_entry=0)
    with FileLock(out.with_name(".written.csv.lock")), pytest.raises(InputError, match="Another"):
        run()
    out.with_name("written.csv.state.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        run()


def test_pasting_goes_on_until_every_list_is_in(faq, out, caplog):
    (first,) = enrich(faq, out).prompts
    assert not out.exists() and "faq.csv" not in first.read_text()
    cut = f"Here you are!\n```json\n{reply_to(first.read_text())[:-9]}"
    first.with_name("reply-01.txt").write_text(cut, encoding="utf-16")
    first.with_name("notes.txt").write_text("I cannot help.")
    (second,) = enrich(faq, out).prompts
    assert len(rows_of(out)) == 3 and not first.exists() and "notes.txt has no" in caplog.text
    assert list(questions_in(second.read_text()).values()) == [""]
    second.with_name("reply-02.txt").write_text(reply_to(second.read_text()))
    assert enrich(faq, out).is_complete and len(rows_of(out)) == 4
    faq.write_text(FAQ.replace("above 50", "above 60"))
    assert enrich(faq, out).waiting == ("delivery",)
