import json
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from label_support import (
    CAR,
    CARD,
    FAQ,
    HOURS,
    PIN,
    answer,
    build,
    labels,
    stored_bytes,
)

from smsfaq import Entry, Index, InputError, LabelledMessage
from smsfaq.indexing.contents import Training
from smsfaq.line.log.message_log import MessageLog
from smsfaq.line.log.records import Message
from smsfaq.line.settings import LineSettings
from smsfaq.serve.app import create_app
from smsfaq.serve.console.export import gaps_csv, labels_csv
from smsfaq.serve.console.review import Review
from smsfaq.serve.gateways.kannel import Kannel
from smsfaq.serve.settings import ServerSettings
from smsfaq.snapshot import Snapshot

ATE = "machine ate it"


def console(index):
    return TestClient(create_app(index, ServerSettings(), LineSettings()), "http://127.0.0.1:8000")


def written(path, text):
    path.write_text(text)
    return path


def test_a_label_removed_in_the_console_is_forgotten(location):
    index = build(location)
    never_labelled = index.ask(ATE)
    with console(index) as client:
        client.put("/console/labels", json={"texts": [ATE], "entry": "hours"})
        client.post("/console/retrain")
        assert (answer(index, ATE), index.labels()[0].origin) == ("hours", "console")
        client.request("DELETE", "/console/labels", json={"texts": [ATE]})
        assert client.get("/console/overview").json()["untrained_labels"] == 1
        assert client.post("/console/retrain").json()["report"]["labels"] == 0
    assert index.ask(ATE) == never_labelled
    assert index.current().contents.training is None


def test_fresh_labels_stand_after_a_retrain(location, tmp_path):
    index = build(location)
    index.set_labels([ATE, "blue moon"], "hours", origin="console")
    index.train(written(tmp_path / "fixed.csv", f"text,matches\n{ATE},card\n"), fresh=True)
    index.train()
    assert [(m.matches, m.origin, m.state) for m in index.labels()] == [
        (("card",), "file", "learnt")
    ]


def test_the_model_does_not_depend_on_the_labels_history(tmp_path, examples):
    one, other = (build(tmp_path / name, examples / "faq.csv") for name in "ab")
    messages = list(one.labelled(examples / "messages.csv"))[:50]
    one.train(messages)
    other.train([*reversed(messages), LabelledMessage("x", ATE, ("hours",))])
    other.remove_labels(ATE)
    other.train()
    assert one.current().contents.training == other.current().contents.training


def test_a_refused_training_stores_nothing(tmp_path):
    index = build(tmp_path)
    index.set_labels("blue moon", "hours")
    for wrong in ({"max_wrong": 2}, {}):
        message = LabelledMessage("1", ATE, ("card" if wrong else "unknown",))
        with pytest.raises(InputError):
            index.train([message], fresh=True, **wrong)
    assert labels(index) == {"blue moon": ("hours",)}


@pytest.mark.parametrize("is_learnt", [True, False])
def test_a_new_entry_overrules_no_answer_for_as_long_as_it_is_there(location, is_learnt):
    text, index = "do u sell insurance for a car", build(location)
    index.set_labels([text, "blue moon"], [])
    if is_learnt:
        index.train()
    index = build(location, [*FAQ, CAR])
    assert answer(index, text) == "car"
    index.train()
    assert answer(index, text) == "car"
    assert text not in labels_csv(index.labels())
    assert all(label.is_in_force for label in build(location).labels())


def test_no_answer_labels_do_not_hold_back_a_new_entry(tmp_path, examples):
    texts = [
        "do you sell car insurance",
        "car insurance",
        "how much is insurance for my car",
        "can i insure my car",
        "car insurence quote pls",
    ]
    index = Index.build(examples / "faq.csv", tmp_path / "labelled")
    index.set_labels([*texts, "best pizza recipe"], [])
    index.train()
    faq = [examples / "faq.csv", Entry("car", ("Do you offer car insurance?",), "Yes.")]
    index, never_labelled = (Index.build(faq, tmp_path / name) for name in ("labelled", "new"))
    index.train()
    for text in texts:
        outcome, expected = index.ask(text), never_labelled.ask(text)
        # The label that stays is a decoy, which moves every score a little.
        assert (outcome.decision, outcome.suggested) == (expected.decision, expected.suggested)
        assert outcome.matches[0].id == expected.matches[0].id
    in_force = [label.text for label in index.labels() if label.is_in_force]
    assert "best pizza recipe" in in_force and "car insurance" not in in_force


def test_a_label_with_a_secret_is_not_a_label_of_its_other_words(tmp_path):
    index = build(tmp_path)
    never_labelled = index.ask("pin")
    index.train([LabelledMessage("1", "pin 4821", ("card",))])
    assert index.ask("pin") == never_labelled
    index.set_labels("pin", "hours")
    index.train()
    assert labels(index) == {"pin ####": ("card",), "pin": ("hours",)}
    assert [answer(index, text) for text in ("PIN: 9377", "pin")] == ["card", "hours"]
    with pytest.raises(InputError, match="no words"):
        index.set_labels("4821", "card")


def test_an_edit_does_not_overrule_a_label_that_was_made_against_that_entry(tmp_path):
    build(tmp_path).set_labels("when r u open", [])
    index = build(tmp_path, [replace(HOURS, answer="8 to 6."), PIN, CARD])
    assert index.labels()[0].is_in_force


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ([replace(HOURS, id="pin"), replace(PIN, id="hours")], "pin"),
        ([Entry("hours", ("What are your times?",), HOURS.answer)], "hours"),
        ([Entry("7", ("When are you opn?",), HOURS.answer)], "7"),
        ([replace(PIN, wordings=PIN.wordings + HOURS.wordings)], "pin"),
        ([replace(CAR, id="hours")], None),
    ],
    ids=["swapped", "reworded", "retyped", "merged", "replaced"],
)
def test_labels_follow_their_entry(tmp_path, edited, expected):
    build(tmp_path).train([LabelledMessage("1", ATE, ("hours",))])
    index = build(tmp_path, edited)
    assert answer(index, ATE) == expected
    index.train()
    assert answer(index, ATE) == expected
    assert labels(index) == {ATE: (expected or "hours (replaced)",)}


def test_one_of_two_entries_with_one_question_does_not_inherit_from_the_other(tmp_path):
    duplicates = [Entry(id, ("What is the fee?",), f"It is {id}.") for id in ("five", "nine")]
    build(tmp_path, duplicates).set_labels(ATE, "five")
    assert build(tmp_path, duplicates[1:]).labels()[0].state == "entry gone"


def test_an_entry_with_no_id_keeps_its_generated_one(tmp_path):
    faq = "question,answer\nWhen are you open?,We open from 8 to 5.\n"
    index = build(tmp_path / "index", written(tmp_path / "faq.csv", faq))
    [id] = index.entries
    index.set_labels(ATE, id)
    faq += "Are you open?,We open from 8 to 5.\nWhen are you open?,The bar never shuts at all.\n"
    index = build(tmp_path / "index", written(tmp_path / "faq.csv", faq))
    assert (len(index.entries), len(index.entries[id].wordings)) == (2, 2)
    assert labels(index) == {ATE: (id,)}


def test_awkward_ids_can_be_labelled_and_exported(tmp_path):
    index = build(tmp_path / "index", [replace(HOURS, id="none"), replace(PIN, id="a, b"), CARD])
    table = 'text,matches\nred,none\nblue,"a, b"\ngreen,"card,a, b"\npink,NONE\n'
    expected = {"red": ("none",), "blue": ("a, b",), "green": ("card", "a, b"), "pink": ()}
    for _ in range(2):
        index.train(written(tmp_path / "labels.csv", table), fresh=True)
        assert labels(index) == expected
        table = labels_csv(index.labels())


@pytest.mark.parametrize("id", ["NONE", "?"])
def test_the_markers_are_refused_as_ids(tmp_path, id):
    with pytest.raises(InputError, match="another id"):
        build(tmp_path, [replace(HOURS, id=id)])


def test_a_gap_teaches_nothing_until_it_is_labelled(tmp_path):
    index = build(tmp_path / "index")
    with console(index) as client:
        client.post("/ask/batch", json={"texts": ["best pizza recipe", "blue moon"]})
    log = MessageLog.beside(index.current().store)
    gaps = gaps_csv(Review(index, log).groups())
    log.close()
    format_1 = gaps.replace('"gap-', '"').replace('"?"', '""')
    for unedited in (gaps, format_1):
        with pytest.raises(InputError, match="no row is labelled yet"):
            index.train(written(tmp_path / "gaps.csv", unedited))
    index.train(written(tmp_path / "gaps.csv", gaps.replace('moon","?"', 'moon",""')))
    assert labels(index) == {"blue moon": ()}


def test_a_label_is_masked_private_and_still_met(tmp_path):
    index = build(tmp_path)
    index.train([LabelledMessage("0712345678", "my pin is 4821 ok", ("hours",))])
    index.set_labels("write to jo@example.org", "card")
    index.train()
    assert answer(index, "my pin is 9377 ok") == "hours"
    assert answer(index, "write to al@example.org") == "card"
    for secret in (b"is 4821", b"0712345678", b"example.org"):
        assert secret not in stored_bytes(tmp_path)
    for name in ("smsfaq-index.zip", "smsfaq-labels.sqlite"):
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
    assert index.remove_labels("my pin is 1111 ok") == 1


def test_stored_examples_and_their_encodings_are_masked_when_opened(tmp_path):
    snapshot = Index.build(FAQ, tmp_path).current()
    label = LabelledMessage("1", "write to jo@example.org", ("card",))
    example = replace(label, text="write to jo example org")
    training = Training([label], [example], snapshot.reranker.to_json(), None)
    Snapshot.publish(
        snapshot.store, replace(snapshot.contents, training=training), snapshot.version
    )
    assert b"jo example" in stored_bytes(tmp_path)
    assert answer(Index.open(tmp_path), label.text) == "card"
    assert b"jo example" not in stored_bytes(tmp_path) and b"jo@" not in stored_bytes(tmp_path)


def test_a_message_that_only_its_masked_form_answers_stays_in_review(tmp_path):
    index, log = build(tmp_path), MessageLog.beside(Index.open(tmp_path).current().store)
    text = "when are you open 0712345678"
    log.save([Message(text, "reject", decision="reject", candidates=[("hours", 0.2)])])
    [group] = Review(index, log).groups()
    assert [(w.text, w.decision) for w in group.wordings] == [("when are you open ####", "reject")]
    index.set_labels(group.wordings[0].text, "hours")
    assert Review(index, log).groups() == []
    log.close()


@pytest.mark.parametrize("left", [0, 0.5])
def test_a_build_over_a_damaged_index_keeps_the_training(tmp_path, left):
    build(tmp_path).train([LabelledMessage("1", ATE, ("hours",))])
    stored = tmp_path / "smsfaq-index.zip"
    stored.write_bytes(stored.read_bytes()[: int(left * stored.stat().st_size)])
    stored.chmod(0o644)
    assert (
        answer(build(tmp_path, [replace(HOURS, id="pin"), replace(PIN, id="hours")]), ATE) == "pin"
    )
    assert stored.with_suffix(".damaged").stat().st_mode & 0o777 == 0o600


def test_a_lost_label_store_is_refilled_from_the_index(tmp_path):
    build(tmp_path).train([LabelledMessage("1", ATE, ("hours",))])
    (tmp_path / "smsfaq-labels.sqlite").unlink()
    assert labels(Index.open(tmp_path)) == {ATE: ("hours",)}


def test_an_open_menu_picks_its_entry_after_a_renumbering(tmp_path):
    five, nine = (Entry(id, ("What is the fee?",), f"It is {id}.") for id in ("five", "nine"))
    index = build(tmp_path, [five, nine])
    kannel = Kannel({Kannel.secret_variable: "a-secret-that-is-long-enough"}, "")
    server = ServerSettings(gateways=[kannel])
    with TestClient(create_app(index, server, LineSettings()), "http://127.0.0.1:8000") as client:

        def send(text):
            query = {"from": "1234567890", "text": text, "secret": kannel.secret}
            return client.get("/sms/kannel", params=query).text

        send("What is the fee?")
        build(tmp_path, [replace(five, id="nine"), replace(nine, id="five")])
        index.info()
        assert send("1") == "It is five."


def test_the_commands(tmp_path, smsfaq):
    def run(*arguments):
        return smsfaq(*arguments, "--index", tmp_path)

    build(tmp_path).set_labels("blue moon", [])
    assert "no entry with the id 'x'" in run("labels", "set", ATE, "x").stderr
    assert run("labels", "set", ATE, "card", "pin").returncode == 0
    moon, ate = map(json.loads, run("labels", "list", "--json").stdout.splitlines())
    assert (ate["matches"], ate["origin"]) == (["card", "pin"], "command")
    assert "Removed 1 of 1" in run("labels", "remove", moon["id"]).stdout
    assert "Trained on 1 " in run("train").stdout
    assert f"learnt  card, pin  {ATE}" in run("labels", "list").stdout
