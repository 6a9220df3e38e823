"""FAQs in CSV and its relatives."""

import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smsfaq.errors import InputError
from smsfaq.readers import ReadOptions, limits, read_faq, read_text

PAIRS = [("When do you open?", "8 to 5"), ("How much is it?", "£5")]
BODY = "When do you open?,8 to 5\nHow much is it?,£5\n"
quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="faq.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_faq([path], ReadOptions(**options))

    return write_and_read


def pairs(entries):
    return [(wording, entry.answer) for entry in entries for wording in entry.wordings]


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Our FAQ\n" + BODY,
        "question,answer\n" + BODY,
        " QUESTIONS , Answer: \n" + BODY,
        "Customer question,Answer (English)\n" + BODY,
        "title,text\n" + BODY,
        "_question,_answer\n" + BODY,
        "Questions\nSaved,today\n\nQ,A\n,\n" + BODY,
        "question,answer\n" + BODY.replace("\nHow", "\nquestion,answer\nHow"),
        "question,answer\n" + BODY.replace("\n", ",\n"),
        "question;answer\r\n" + BODY.replace(",", ";").replace("\n", "\r\n"),
        "sep=~\nquestion~answer\n" + BODY.replace(",", "~"),
        BODY.replace(",", "\t"),
        BODY.replace(",", "|"),
        BODY.replace("8 to 5", "8 to 5,https://example.org/hours").replace("£5", "£5,"),
        ",answer,,question\n,8 to 5,,When do you open?\n,£5,,How much is it?\n",
        "a1,When do you open?,8 to 5\na2,How much is it?,£5\n",
    ],
)
def test_layouts(read, text):
    assert pairs(read(text)) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding):
    assert pairs(read(BODY.replace(",", "\t").encode(encoding), "faq.txt")) == PAIRS


def test_only_windows_1252_gives_a_warning(read, caplog):
    read("Open?,Yes\n")
    read(BODY)
    assert not caplog.text


def test_other_encodings_take_the_option(read, caplog):
    data = "question,answer\nКогда?,Утром\n".encode("cp1251")
    assert pairs(read(data, encoding="cp1251")) == [("Когда?", "Утром")]
    read(data)
    assert "--encoding" in caplog.text


def test_commas_inside_semicolon_rows_are_punctuation(read):
    assert pairs(read("Are you open?;Yes, daily\n")) == [("Are you open?", "Yes, daily")]


@pytest.mark.parametrize("answer", ["007", "NA", "null", "1.50", "TRUE", "'=1", "A", "Text"])
def test_answers_stay_as_written(read, answer):
    assert read(f"What is it?,{answer}\n")[0].answer == answer


def test_columns_by_name_or_number(read):
    text = "x,y,z\nk,8 to 5,When do you open?\n"
    [entry] = read(text, question_column="Z", answer_column="2", id_column=1)
    assert (entry.id, entry.wordings, entry.answer) == ("k", ("When do you open?",), "8 to 5")
    assert read("question,x\nOpen?,1\n", answer_column="none")[0].answer == ""


def test_numbered_question_columns_are_wordings(read):
    [entry] = read("qid,question1,question2,question3,answer\nh,Open?,,Hours?,8\n")
    assert (entry.id, entry.wordings) == ("h", ("Open?", "Hours?"))


def test_source_is_the_row_in_the_editor(read):
    entries = read('question,answer\n\nOpen?,"8\nto 5"\nCost?,5\n')
    sources = [entry.source.rpartition("faq.csv, ")[2] for entry in entries]
    assert sources == ["row 3", "row 4 (line 5)"]


@pytest.mark.parametrize(
    "text",
    [
        "question,answer,_acl_group_allow\nOpen?,8,\nSalaries?,Secret,hr\n",
        "Question\tAnswer\tIsContextOnly\tQnaId\nOpen?\t8\tFalse\t1\nAnd?\tx\tTrue\t2\nSo?\t\t\t2\n",
    ],
)
def test_restricted_entries_are_withheld(read, caplog, text):
    assert pairs(read(text)) == [("Open?", "8")]
    assert "row 3: skipped" in caplog.text


def test_an_unquoted_line_break_is_reported(read, caplog):
    read("question,answer\nOpen?,From 8\nuntil 5\n")
    assert "row 3: has fewer cells" in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "is empty"),
        ("question,answer\n", {}, "nothing under it"),
        ("foo,bar\n" + BODY, {}, "row 1: cannot tell.*--question-column"),
        ("From 8 to 5,When do you open?\n", {}, "cannot tell"),
        ("question,svar\n" + BODY, {}, "--answer-column"),
        ("question,answer,Answer\nOpen?,8,9\n", {}, "several columns.*--answer-column"),
        ('question,answer\nOpen?,"8 to 5\nCost?,5\n', {}, "row 2: a quotation mark"),
        ('question,answer\nOpen?,"8 to 5\nCost?,"5"\n', {}, "row 2: a quotation mark"),
        ("question,answer\nOpen?,Yes, daily\n", {}, "row 2 has 3 cells"),
        ("question,answer,\nOpen?,Yes, daily\n", {}, "row 2 has 3 cells"),
        (BODY + "Open?,Yes, daily\n", {}, "row [13]"),
        ("question,answer\nOpen?,8\n,Orphan\n", {}, "row 3: the answer 'Orphan' has no question"),
        ("id,question,answer\nh,Open?,8\nh,Hours?,9\n", {}, "row 3: the id 'h'.*row 2"),
        ("question\n" + "x" * 10_001, {}, "row 2.*limit of 10,000"),
        ("question,answer\nOpen?," + "x" * 200_000, {}, "row 2: a cell has over"),
        ("question,answer\n" + BODY, {"id_column": "ref"}, "no column is called 'ref'"),
        (BODY, {"question_column": 7}, "no column 7"),
        (BODY, {"encoding": "klingon"}, "unknown"),
        (BODY.encode("utf-16-le"), {}, "--encoding"),
        ("question,answer\n営業時間は？,八時\n".encode("shift_jis"), {}, "--encoding"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(read, text, options, message):
    with pytest.raises(InputError, match=rf"faq\.csv.*{message}"):
        read(text, **options)


def test_missing_and_oversized_files(tmp_path):
    path = tmp_path / "faq.csv"
    with pytest.raises(InputError, match="No such file"):
        read_faq([path])
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_faq([path])


def test_tab_separated_text_without_quoting(tmp_path):
    path = tmp_path / "pairs.txt"
    path.write_text('question\tanswer\nWhy?\t"Go," he said.\n')
    assert pairs(read_faq([path])) == [("Why?", '"Go," he said.')]


def test_rows_are_one_entry_by_id_across_files(tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    first.write_text("id,question,answer\nh,Hours?,\n")
    second.write_text("id,question,answer,category\nh,Open?,8,shop\nh,Hours?,8,\n")
    [entry] = read_faq([first, second])
    assert (entry.wordings, entry.answer, entry.domain) == (("Hours?", "Open?"), "8", "shop")
    first.write_text("id,question,answer\nh,Hours?,9\n")
    with pytest.raises(InputError, match=r"b\.csv, row 2.*a\.csv, row 2"):
        read_faq([first, second])


def test_without_ids_only_a_distinctive_answer_joins_rows(read):
    entries = read(
        "question,answer\nOpen?,We open at 8.\nHours?,We open at 8.\n"
        "Dogs?,Yes.\nCards?,Yes.\nCards?,No.\nWifi?,\nParking?,\n"
    )
    assert [len(entry.wordings) for entry in entries] == [2, 1, 1, 1, 1, 1]
    assert len({entry.id for entry in entries}) == 6


def test_assigned_ids_survive_edits(read):
    assert read("What's the café?,Old\n")[0].id == read("what’s  the cafe\u0301 ?,New\n")[0].id


def read_written(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("question", "answer"), *rows])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "faq.csv")
        path.write_bytes(text.getvalue().encode(encoding))
        return read_faq([path])


@quick
@given(
    st.lists(st.text("ab 0,;|\t\n\"'£é½😀क").map(str.strip), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_answer_comes_back(answers, separator, encoding):
    rows = [(f"Why {number}?", answer) for number, answer in enumerate(answers)]
    assert sorted(pairs(read_written(rows, separator, encoding))) == rows


@quick
@given(st.data())
def test_assigned_ids_ignore_row_order(data):
    questions = st.sampled_from(["Open?", "open", "Cost?", "Dogs?"])
    answers = st.sampled_from(["", "Yes.", "No.", "We open at 8.", "It costs five pounds."])
    rows = data.draw(st.lists(st.tuples(questions, answers), min_size=1, max_size=8))
    entries, shuffled = read_written(rows), read_written(data.draw(st.permutations(rows)))
    by_id = {entry.id: (set(entry.wordings), entry.answer) for entry in entries}
    assert by_id == {entry.id: (set(entry.wordings), entry.answer) for entry in shuffled}
    assert len(by_id) == len(entries)


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_read_as_utf8(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_bytes(text.encode())
        assert read_text(path) == text
