import os
import shutil
from dataclasses import replace

import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from smsfaq import Entry, InputError, LabelledMessage, Match, Outcome
from smsfaq.eval.metrics import evaluate
from smsfaq.eval.report import render_report
from smsfaq.eval.runs import read_run, writing_run


def result(name, right, ranked, decision="answer"):
    matches = tuple(
        Match(entry, entry, "", 0.9 - rank / 10, "") for rank, entry in enumerate(ranked)
    )
    return LabelledMessage(name, name, tuple(right)), Outcome(name, name, decision, matches)


WORKED = [
    result("first", "a", "ab"),
    result("second", "a", "ba", "clarify"),
    result("third", "ad", "bcd"),
    result("rejected", "b", "ba", "reject"),
    result("absent", "b", "ac"),
    result("stray", "", "ab", "reject"),
    result("accepted", "", "ab"),
]


def test_a_worked_example():
    entries = {"a": Entry("a", ("A",), domain="x"), "b": Entry("b", ("B",), domain="y")}
    evaluation = evaluate(WORKED, entries)
    assert (evaluation.p_at_1, evaluation.p_at_5) == pytest.approx((2 / 7, 4 / 7))
    assert evaluation.first == pytest.approx(2 / 5)
    assert evaluation.mrr == pytest.approx((1 + 1 / 2 + 1 / 3 + 1) / 5)
    assert evaluation.mrr_fire == pytest.approx((1 + 1 / 3 + 1 / 5) / 4)
    assert (evaluation.in_domain_correct, evaluation.out_of_domain_correct) == (1, 1)
    assert evaluation.wrong_answers == 3
    assert evaluation.domains["x"]["p_at_1"] == pytest.approx(1 / 3)
    assert evaluation.domains["(no answer)"]["p_at_1"] == 0.5


def test_intervals_match_the_binomial():
    results = [result("m", "a", "a")] * 800 + [result("m", "a", "b")] * 200
    assert evaluate(results, {}).intervals["p_at_1"] == pytest.approx((0.775, 0.825), abs=0.003)


entries = st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=5, unique=True)


@given(st.lists(st.tuples(entries, entries), min_size=1, max_size=12))
def test_textbook_measures_agree_with_ir_measures(cases):
    results = [result(str(n), right, ranked) for n, (right, ranked) in enumerate(cases)]
    qrels = {message.id: dict.fromkeys(message.matches, 1) for message, _ in results}
    run = {message.id: {m.id: m.score for m in outcome.matches} for message, outcome in results}
    measures = [ir_measures.P @ 1, ir_measures.RR @ 5, ir_measures.Success @ 5]
    expected = ir_measures.calc_aggregate(measures, qrels, run)
    evaluation = evaluate(results, {})
    found = [evaluation.first, evaluation.mrr, evaluation.p_at_5]
    assert found == pytest.approx([expected[measure] for measure in measures])


@st.composite
def any_result(draw):
    ranked, decision = draw(entries), draw(st.sampled_from(["answer", "clarify", "reject"]))
    message, outcome = result("m", draw(st.just("") | entries), ranked, decision)
    offered = {"answer": 1, "clarify": draw(st.integers(2, 3)), "reject": 0}[decision]
    suggested = 0 if offered else draw(st.integers(0, 3))
    return message, replace(outcome, offered=offered, suggested=suggested)


def share(flags):
    return sum(flags) / len(flags) if flags else 0


@given(st.lists(any_result(), min_size=1, max_size=12))
def test_what_senders_get_agrees_with_a_count_by_hand(results):
    seen = [
        (set(m.matches), {x.id for x in o.matches[: o.offered + o.suggested]}, o.decision)
        for m, o in results
    ]
    expected = {
        "reached": share([bool(right & got) for right, got, _ in seen if right]),
        "direct_right": share([got <= right and d == "answer" for right, got, d in seen if right]),
        "wrong_share": share([not got <= right for right, got, d in seen if d == "answer"]),
        "unanswerable_shown": share([bool(got) for right, got, _ in seen if not right]),
    }
    printed = evaluate(results, {}).to_json()
    assert {key: printed[key] for key in expected} == pytest.approx(expected)
    for key in expected:
        low, high = printed["intervals"][key]
        assert 0 <= low <= printed[key] <= high <= 1


@given(st.lists(any_result(), min_size=1, max_size=12))
def test_suggestions_reach_more_senders_and_are_still_rejections(results):
    plain = evaluate([(m, replace(o, suggested=0)) for m, o in results], {})
    suggesting = evaluate(results, {})
    for key in ("p_at_1", "p_at_5", "mrr_fire", "wrong_share", "out_of_domain_correct"):
        assert getattr(suggesting, key) == pytest.approx(getattr(plain, key))
    assert suggesting.reached >= plain.reached >= plain.direct_right


def test_a_run_file_scores_like_the_run_even_with_repeated_ids(tmp_path):
    results = [*WORKED, result("first", "b", "ba")]
    list(writing_run(results, tmp_path / "run"))
    lines = (tmp_path / "run").read_text().splitlines()
    assert (lines[0], lines[3]) == ("first,a,0.900000,b,0.800000", "rejected,NULL")
    read = evaluate(read_run(tmp_path / "run", [message for message, _ in results]), {})
    made = evaluate(results, {})
    assert (read.p_at_1, read.p_at_5, read.mrr_fire) == (made.p_at_1, made.p_at_5, made.mrr_fire)


def test_a_message_missing_from_a_run_is_a_rejection(tmp_path):
    (tmp_path / "run").write_text("first,a,1\n")
    evaluation = evaluate(read_run(tmp_path / "run", [message for message, _ in WORKED]), {})
    assert (evaluation.messages, evaluation.p_at_1) == (7, pytest.approx(3 / 7))


@pytest.mark.parametrize("line", ["first,a", "first,a,high", "first,a,7", "first"])
def test_a_bad_run_line_is_named(tmp_path, line):
    (tmp_path / "run").write_text(f"stray,NULL\n{line}\n")
    with pytest.raises(InputError, match="line 2"):
        read_run(tmp_path / "run", [message for message, _ in WORKED])


@pytest.mark.skipif(not shutil.which("chromium") and not os.getenv("CI"), reason="needs chromium")
def test_the_report_in_a_browser():
    markup = "<img src=x.png>"
    html = render_report(evaluate([*WORKED, result(markup, "a", "b")], {}, 0.5), "test")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(html)
        assert page.locator("#curve .mark").last.text_content().startswith("Threshold 0.50")
        assert page.locator("#calibration circle").count() == 1
        assert page.locator("#wrong_share b").inner_text() == "0.800"
        assert markup in page.locator(".mistakes").inner_text()
        assert page.locator("[src], [href], script").count() == 0
