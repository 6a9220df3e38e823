import json
import os
import pty
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "smsfaq"]


@pytest.fixture(scope="module")
def at_bank(bank):
    return ["--index", bank.info().location]


def test_index_train_ask_and_eval(smsfaq, examples, tmp_path):
    def run(*arguments):
        result = smsfaq(*arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    messages = examples / "messages.csv"
    assert "60 entries" in run("index", examples / "faq.csv", "--encoder", "none")
    assert "at most 10.0% wrong" in run("train", messages, "--max-wrong", "10%")
    assert json.loads(run("info", "--json"))["labels"] == 190  # `???` has no words
    assert "[card-block" in run("ask", "hw 2 deactivte lost atm crd")
    made = json.loads(run("eval", messages, "--json", "--run", "run.txt", "--report", "r.html"))
    scored = json.loads(run("eval", messages, "--json", "--score-run", "run.txt"))
    assert made["p_at_1"] == scored["p_at_1"] > 0.9
    assert "Calibration" in (tmp_path / "r.html").read_text()


def test_json_has_a_line_for_each_line_and_a_long_one_fails_at_the_end(smsfaq, at_bank):
    lines = ["\ufeffwat tym do u opn\r", "", "x" * 2001, "odd \u2028 \x0b breaks", "no newline"]
    result = smsfaq("ask", "--json", *at_bank, stdin="\n".join(lines))
    first, blank, long, _, last = map(json.loads, result.stdout.splitlines())
    assert (first["text"], first["normalized"]) == ("wat tym do u opn", "what time do you open")
    assert (first["decision"], first["matches"][0]["id"]) == ("answer", "hours")
    assert (blank["decision"], blank["matches"], "error" in blank) == ("reject", [], False)
    assert (long["decision"], long["matches"], "error" in long) == ("reject", [], True)
    assert (last["text"], result.returncode) == ("no newline", 1)


def test_a_rejection_exits_0_and_explains_itself(smsfaq, bank):
    result = smsfaq("ask", "is it raining", "--explain", env={"SMSFAQ_INDEX": bank.info().location})
    assert result.returncode == 0
    assert result.stdout.startswith("No answer.")
    assert "lacks: raining" in result.stdout


def test_a_pipe_gets_each_reply_at_once_and_ctrl_c_ends_it(at_bank):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "ask", "--json", *at_bank], text=True, **pipes) as process:
        print("wat tym do u opn", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["decision"] == "answer"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "Interrupted.\n")


def test_a_terminal_gets_a_prompt(at_bank):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"wat tym do u opn\n\x04")
    result = subprocess.run([*COMMAND, "ask", *at_bank], stdin=terminal, capture_output=True)
    assert b"> " in result.stderr
    assert b"[hours" in result.stdout


def test_normalize_goes_line_by_line(smsfaq):
    assert smsfaq("normalize", stdin="c u 2moro\n\ngr8\n").stdout == "see you tomorrow\n\ngreat\n"


def test_letters_that_the_terminal_lacks_are_escaped(smsfaq):
    assert smsfaq("normalize", "привет", env={"PYTHONIOENCODING": "ascii"}).stdout[:6] == r"\u043f"


def test_utf16_input():
    typed = "gr8\r\nc u\r\n".encode("utf-16")
    assert subprocess.check_output([*COMMAND, "normalize"], input=typed) == b"great\nsee you\n"


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        (["ask", "hello"], "smsfaq index"),
        (["index", "missing.csv"], "missing.csv"),
        (["index", "clash.csv"], "row 3"),
        (["index", "fine.csv", "--language", "not a code"], "such as en"),
        (["train", "fine.csv", "--max-wrong", "few"], "such as 2%"),
        (["eval", "fine.csv", "--run", "fine.csv"], "overwritten"),
        (["eval", "fine.csv", "--run", "clash.csv"], "not overwritten"),
        (["eval", "fine.csv", "--report", "clash.csv"], "not overwritten"),
        (["ask", "hello", "--index", "~nobody-of-that-name/x"], "smsfaq index"),
    ],
)
def test_bad_input_is_one_message(smsfaq, tmp_path, arguments, mend):
    (tmp_path / "clash.csv").write_text("id,question,answer\na,Why?,One\na,How?,Two\n")
    (tmp_path / "fine.csv").write_text("id,question,answer\na,Why?,One\n")
    result = smsfaq(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert mend in result.stderr


def test_help_imports_nothing_heavy():
    script = "import sys, smsfaq.cli; print({'numpy', 'fastapi', 'regex'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
