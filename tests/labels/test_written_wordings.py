from dataclasses import replace

import pytest
from label_support import CAR, CARD, FAQ, HOURS, PIN

from smsfaq import Entry, Index, InputError, LabelledMessage
from smsfaq.indexing import checks
from smsfaq.indexing.corpus import Source
from smsfaq.readers import read_faq, read_messages

DECOY = "do you sell any car insurance"
TEXTS = {"shutters up at dawn": "hours", "forgot the secret digits": "pin", "wallet stolen": "card"}
ROWS = [LabelledMessage("", text, (id,)) for text, id in TEXTS.items()]
ROWS.append(LabelledMessage("", DECOY))
ROTATED = [replace(HOURS, id="pin"), replace(PIN, id="card"), replace(CARD, id="hours")]


def build(location, entries=FAQ, wordings=None):
    return Index.build(entries, location, language="en", encoder="none", wordings=wordings)


def written(location):
    """The answer of the entry that each written wording is indexed under."""
    corpus = Index.open(location).current().corpus
    rows = zip(corpus.tokens, corpus.spans.row_numbers(), corpus.sources, strict=True)
    return {" ".join(t): corpus.entries[e].answer for t, e, own in rows if own == Source.WRITTEN}


EXPECTED = dict(zip([*TEXTS, DECOY], [*(entry.answer for entry in FAQ), ""], strict=True))


def test_they_are_kept_by_builds_and_training_until_cleared(location):
    build(location, wordings=ROWS)
    index = build(location)
    assert (index.info().wordings, index.info().written, index.info().decoys) == (3, 3, 1)
    report = index.train([LabelledMessage("1", "opening times", ("hours",))])
    assert (report.labels, len(index.labels())) == (1, 1)
    assert written(location) == EXPECTED
    assert build(location, wordings=[]).info().labels == 1
    assert written(location) == {}


def test_they_find_their_entry_but_are_never_shown_or_forced(location):
    index = build(location, wordings=ROWS)
    outcome = index.ask("wallet stolen")
    assert outcome.matches[0].id == "card" and outcome.matches[0].score < 1
    for text in ["shutters", "secret digits", "stolen", "car insurance", *EXPECTED]:
        outcome = index.ask(text, explain=True)
        assert all(m.question in index.entries[m.id].wordings for m in outcome.matches)
        assert not any(row in str(outcome.to_json()) for row in EXPECTED if row != text)


@pytest.mark.parametrize("given", [None, ROWS])
def test_they_follow_renumbered_entries_even_if_the_stale_file_is_given(location, given):
    build(location, wordings=ROWS)
    for _ in range(2):
        build(location, ROTATED, given)
        assert written(location) == EXPECTED


def test_they_follow_a_merge_and_do_not_pass_to_an_entry_that_takes_an_id(tmp_path, caplog):
    build(tmp_path, wordings=ROWS)
    both = replace(PIN, wordings=PIN.wordings + CARD.wordings)
    build(tmp_path, [both, Entry("hours", ("Where is the branch?",), "In town.")], ROWS[:3])
    assert written(tmp_path) == dict.fromkeys(list(TEXTS)[1:], PIN.answer)
    assert "1 written wordings are unused" in caplog.text


@pytest.mark.parametrize("given", [None, ROWS])
def test_a_decoy_that_a_new_entry_answers_is_dropped(tmp_path, given):
    build(tmp_path, wordings=ROWS)
    for _ in range(2):
        assert build(tmp_path, [*FAQ, CAR], given).info().decoys == 0


def test_a_label_beats_a_wording_with_its_text(tmp_path):
    index = build(tmp_path, wordings=ROWS)
    index.train([LabelledMessage("1", "Wallet stolen!", ("pin",))])
    assert "wallet stolen" not in written(tmp_path)
    assert index.ask("wallet stolen").matches[0].id == "pin"


def test_a_generated_id_is_known_as_the_faq_now_gives_it(tmp_path):
    faq, place = tmp_path / "faq.csv", tmp_path / "index"
    for question in ("When are you open?", "At what time do you open?"):
        faq.write_text(f"question,answer\n{question},From eight to five on every weekday\n")
        [entry] = read_faq([faq])
        index = build(place, faq, [LabelledMessage("", f"hi {question}", (entry.id,))])
    assert entry.id not in index.entries and index.info().written == 1


def test_a_stale_file_is_refused_by_a_new_index(tmp_path, examples, caplog):
    entries = read_faq([examples / "faq.csv"])
    build(tmp_path / "right", entries, examples / "written.csv")
    assert "fit other entries" not in caplog.text
    shifted = [replace(entry, id=entries[n - 1].id) for n, entry in enumerate(entries)]
    with pytest.raises(InputError, match="renumbered"):
        build(tmp_path / "wrong", shifted, examples / "written.csv")


def test_bad_wordings_are_refused_and_change_nothing(tmp_path, monkeypatch):
    build(tmp_path, wordings=ROWS)
    with pytest.raises(InputError, match="names an entry"):
        build(tmp_path, wordings=[LabelledMessage("", "hello there", ("other",))])
    with pytest.raises(InputError, match="Shorten"):
        build(tmp_path, wordings=[LabelledMessage("", "word " * 9000, ("pin",))])
    monkeypatch.setattr(checks, "MOST_WORDINGS", 7)
    with pytest.raises(InputError, match="8 wordings, 4 of them written"):
        build(tmp_path, [*FAQ, CAR])
    assert written(tmp_path) == EXPECTED


def test_the_command_reports_and_clears_them(tmp_path, examples, smsfaq):
    index = ("index", examples / "faq.csv", "--index", tmp_path, "--encoder", "none")
    decoys = sum(not row.matches for row in read_messages(examples / "written.csv"))
    printed = smsfaq(*index, "--wordings", examples / "written.csv").stdout
    assert f"written wordings and {decoys} decoys" in printed
    assert smsfaq(*index, "--no-wordings").returncode == 0
    assert written(tmp_path) == {}
