from dataclasses import replace

import pytest

from smsfaq import Entry, Index, LabelledMessage
from smsfaq.readers import read_faq, read_messages


@pytest.fixture(scope="module")
def labels(examples):
    return read_messages(examples / "messages.csv")


def test_messages_pasted_into_the_faq_do_not_move_the_scores(examples, labels, tmp_path):
    pasted, new = labels[:100], labels[100:]
    entries = [
        replace(e, wordings=(*e.wordings, *(m.text for m in pasted if e.id in m.matches)))
        for e in read_faq([examples / "faq.csv"])
    ]
    index = Index.build(entries, tmp_path)
    before, threshold = index.evaluate(new), index.threshold
    report = index.train(pasted)
    assert (report.tried, report.after, index.threshold) == (0, None, threshold)
    assert index.evaluate(new).in_domain_correct == before.in_domain_correct


WAYS = ["tax return paper", "where to get form 1040", "1040 download", "send me the yearly form"]


@pytest.mark.parametrize("as_labels", [False, True])
def test_more_wordings_or_labels_leave_a_near_miss_unanswered(tmp_path, as_labels):
    wordings = ("Where do I get form 1040?", *([] if as_labels else WAYS))
    others = [Entry(text, (text,), text) for text in ("When do you open?", "How do I pay a fine?")]
    index = Index.build([Entry("1040", wordings, "At any office."), *others], tmp_path)
    if as_labels:
        index.train([LabelledMessage(text, text, ("1040",)) for text in WAYS])
    assert index.ask("where can i get form 1040").decision == "answer"
    near_misses = index.ask_many(["where do i get form 1041", "where to get form 1041"])
    assert "answer" not in {outcome.decision for outcome in near_misses}


def test_a_menu_holds_only_related_entries_in_their_own_words(examples, labels, tmp_path):
    index = Index.build(examples / "faq.csv", tmp_path)
    index.train(labels[::2])
    outcomes = index.ask_many(f"{label.text} today" for label in labels)
    menus = [outcome.matches[: outcome.offered] for outcome in outcomes if outcome.offered > 1]
    assert menus
    for match in (match for menu in menus for match in menu):
        assert match.score >= 0.01
        assert match.question in index.entries[match.id].wordings
