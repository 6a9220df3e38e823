"""What commands print and write holds no secret and no control character."""

import pytest

from smsfaq import Entry, Index

ESCAPES = "\x1b]0;title\x07\x9b2J\u202e"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_report_is_masked_private_and_replaces_only_a_report(smsfaq, tmp_path):
    Index.build([Entry("hours", ("When are you open?",), "At 8.")], encoder="none")
    rows = ["my pin is 4821 on form 1040", "pwd Summer24!", '"4111,1111,1111,1111"']
    (tmp_path / "m.csv").write_text("text,matches\n" + "".join(f"{row},hours\n" for row in rows))
    report, page = tmp_path / "report.html", tmp_path / "index.html"
    for _ in range(2):
        assert smsfaq("eval", "m.csv", "--report", report).returncode == 0
    written = report.read_text().lower()
    assert "my pin is #### on form 1040" in written and report.stat().st_mode & 0o077 == 0
    assert not any(secret in written for secret in ("4821", "summer", "4111"))
    page.write_text(mine := '<!doctype html>\n<html lang="en">\n<title>Our clinic</title>')
    assert "not overwritten" in smsfaq("eval", "m.csv", "--report", page).stderr
    assert page.read_text() == mine


def test_control_characters_reach_neither_stream(smsfaq, tmp_path):
    rows = f"a{ESCAPES},When are you open?{ESCAPES},At 8.{ESCAPES}\nb{ESCAPES},Where to park?,\n"
    (tmp_path / "faq.csv").write_text(f"id,question,answer\n{rows}", "utf-8")
    (tmp_path / "m.csv").write_text(f"text,matches\nopen,unknown{ESCAPES}\n", "utf-8")
    runs = [
        smsfaq("index", "faq.csv", "--encoder", "none"),
        smsfaq("ask", "--explain", stdin=f"when are you open{ESCAPES}"),
        smsfaq("ask", "open", "--domain", ESCAPES),
        smsfaq("eval", "m.csv"),
    ]
    printed = "".join(run.stdout + run.stderr for run in runs)
    assert "At 8." in printed and "unknown" in printed
    assert set(printed).isdisjoint("\x1b\x07\x9b\u202e")
