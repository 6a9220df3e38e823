"""A fault of the machine gives one message and loses nothing."""

import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from smsfaq import Index

# Root ignores file modes until it gives up its capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
COMMAND = [*UNPRIVILEGED, sys.executable, "-m", "smsfaq"]


@pytest.fixture(autouse=True)
def workplace(examples, tmp_path, monkeypatch):
    """An index, labelled messages, and a run file and a report from before."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # a full disk would cut cached modules off
    shutil.copy(examples / "faq.csv", ".")
    Index.build("faq.csv", encoder="none")
    Path("few.csv").write_text("text,matches\nwat tym do u opn,hours\nlol ok,\n")
    Path("run.txt").write_text("1,NULL\n")
    Path("report.html").write_text("<!doctype html><title>smsfaq evaluation: few.csv</title>")


def start(arguments, **options):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments.split()], text=True, **streams | options)


def run(arguments, **options):
    """Return the exit status and the standard error."""
    with start(arguments, **options) as process:
        errors = process.communicate(timeout=300)[1]
    return process.returncode, errors


def files():
    """An empty file holds nothing: the label store is made before its first write can fail."""
    found = (path for path in Path().rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if path.stat().st_size}


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_refused(arguments, mend, **options):
    before = files()
    status, errors = run(arguments, **options)
    assert (status, errors.count("\n")) == (1, 1), errors
    assert mend in errors
    assert files() == before


@pytest.mark.parametrize(
    "arguments",
    ["train few.csv", "eval few.csv --run run.txt", "eval few.csv --report report.html"],
)
def test_a_full_disk(arguments):
    assert_refused(arguments, "Make room", preexec_fn=room_for(50))


@pytest.mark.parametrize("name", ["/dev/stdout", "output"])
def test_a_run_file_does_not_replace_the_standard_output(name):
    with Path("output").open("wb") as output:
        assert_refused(f"eval few.csv --run {name}", "named twice", stdout=output)


@pytest.mark.parametrize(("arguments", "unbuffered"), [("info", ""), ("export labels", "1")])
def test_a_full_disk_under_standard_output(arguments, unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with Path("output").open("wb") as output:
        output.seek(10**6 - 5)
        status, errors = run(arguments, stdout=output, preexec_fn=room_for(10**6))
    assert (status, errors) == (1, "Error: standard output: File too large.\n")


@pytest.mark.parametrize("arguments", ["info", "ask --json", "eval few.csv --run /dev/stdout"])
def test_a_closed_pipe_is_quiet(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with Path("few.csv").open() as lines, os.fdopen(writing) as pipe:
        assert run(arguments, stdin=lines, stdout=pipe) == (1, "")


def test_closed_streams_are_empty_ones():
    assert run("ask", preexec_fn=lambda: os.closerange(0, 2)) == (0, "")


@pytest.fixture
def read_only(workplace, tmp_path):
    paths = [tmp_path, *tmp_path.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    yield
    for path in paths:
        path.chmod(0o755)


@pytest.mark.parametrize("arguments", ["ask hi", "eval few.csv", "info"])
def test_reading_from_a_read_only_folder(read_only, arguments):
    assert run(arguments) == (0, "")


@pytest.mark.parametrize(
    "arguments", ["index faq.csv", "serve --port 0", "eval few.csv --report report.html"]
)
def test_writing_to_a_read_only_folder(read_only, arguments):
    assert_refused(arguments, "allow writing")


def test_ctrl_c_leaves_the_earlier_run_file_and_report():
    Path("many.csv").write_text("text,matches\n" + "wat tym do u opn,hours\n" * 20_000)
    before = files()
    with start("eval many.csv --run run.txt --report report.html") as process:
        while not Path(".run.txt.draft").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert (process.returncode, errors.splitlines()[1:]) == (130, ["Interrupted."])
    assert files() == before


def test_a_cached_encoder_needs_no_network(bank, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert run("index faq.csv --index new") == (0, "")
