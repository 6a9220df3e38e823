import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from smsfaq import Entry, Index, InputError, StoreError
from smsfaq.encoders import SHIPPED_FOLDER
from smsfaq.indexing.stores.locations import open_store

HOURS = Entry("hours", ("When are you open?",), "8 to 5.")
PIN = Entry("pin", ("How do I reset my PIN?",), "In the app.")
CASH = Entry("cash", ("Can I pay cash?",), "Yes.")


@pytest.fixture
def folder(tmp_path):
    Index.build([HOURS, PIN], tmp_path / "index", encoder="none")
    return tmp_path / "index"


def still_answers(folder):
    return Index.open(folder).ask("wen r u opn").matches[0].answer == HOURS.answer


def test_a_rebuild_encodes_only_new_texts_and_says_what_changed(tmp_path):
    Index.build([HOURS, PIN], tmp_path)
    report = Index.build([Entry("hours", HOURS.wordings, "9 to 6."), CASH], tmp_path).report
    changes = report.changes
    assert (changes.added, changes.changed, changes.removed) == (("cash",), ("hours",), ("pin",))
    assert report.encoded == 3


def test_a_rebuild_keeps_the_settings(tmp_path):
    Index.build([HOURS, PIN], tmp_path, encoder="none", terms={"kodi": "PIN"})
    index = Index.build([HOURS, PIN, CASH], tmp_path)
    assert index.info().encoder == "none"
    assert index.normalize("reset kodi") == "reset pin"


def test_findings_name_the_rows(tmp_path):
    faq = tmp_path / "faq.csv"
    faq.write_text(
        "id,question,answer\na,What is the fee?,5\nb,what is the FEE,6\n"
        "c,How do I pay a bill?,Online\nd,How do I pay my bills?,By post\ne,Where are you?,\n"
    )
    findings = Index.build(faq, tmp_path / "index", encoder="none").report.findings
    assert findings.conflicts == (f"a ({faq}, row 2) and b ({faq}, row 3)",)
    assert findings.lookalikes == (f"c ({faq}, row 4) and d ({faq}, row 5)",)
    assert findings.empty_answers == (f"e ({faq}, row 6)",)


@pytest.mark.parametrize("entries", [[], [HOURS, HOURS], [Entry("a", ())], [Entry("a", "text")]])
def test_unusable_entries_leave_the_old_index(folder, entries):
    with pytest.raises(InputError):
        Index.build(entries, folder)
    assert still_answers(folder)


def test_a_folder_that_is_not_an_index_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for place in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(StoreError, match="not an smsfaq index"):
            Index.build([HOURS], place, encoder="none")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize("step", ["zipfile.ZipFile.writestr", "os.fsync", "pathlib.Path.replace"])
def test_a_killed_build_leaves_the_old_index_and_the_next_cleans_up(folder, step):
    script = (
        "import os, pathlib, signal, zipfile, smsfaq\n"
        f"{step} = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
        f"smsfaq.Index.build([smsfaq.Entry('a', ('Where are you?',))], {str(folder)!r})"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert still_answers(folder)
    Index.build([HOURS], folder)
    assert not list(folder.glob("*.draft"))


def test_a_full_disk_leaves_the_old_index(folder, examples, smsfaq):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    env = {"PYTHONDONTWRITEBYTECODE": "1"}  # the limit would cut compiled modules short
    faq = examples / "faq.csv"
    result = smsfaq("index", faq, "--index", folder, env=env, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Cannot write the index")
    assert still_answers(folder)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b.replace(b"8 to 5", b"9 to 5"), lambda b: b""],
    ids=["truncated", "altered", "empty"],
)
def test_a_damaged_index_is_refused_and_kept_when_rebuilt(folder, damage):
    stored = folder / "smsfaq-index.zip"
    stored.write_bytes(damaged := damage(stored.read_bytes()))
    with pytest.raises(StoreError, match="damaged"):
        Index.open(folder)
    Index.build([HOURS], folder, encoder="none")
    assert still_answers(folder)
    assert (folder / "smsfaq-index.damaged").read_bytes() == damaged


def test_a_later_format_is_neither_read_nor_overwritten(folder):
    store = open_store(folder)
    store.publish({"settings.json": json.dumps({"format": 99}).encode()}, None, store.current())
    for attempt in (lambda: Index.open(folder), lambda: Index.build([HOURS], folder)):
        with pytest.raises(StoreError, match="Upgrade"):
            attempt()


def test_format_1_keeps_opening(tmp_path):
    shutil.copy(Path(__file__).with_name("format-1.zip"), tmp_path / "smsfaq-index.zip")
    index = Index.open(tmp_path)
    about = index.info()
    assert (about.entries, about.terms, about.labels) == (18, 1, 3)
    assert index.normalize("reset kodi") == "reset pin"
    for text, entry in [("wat tym do u opn", "hours"), ("my plastic has vanished", "card-lost")]:
        outcome = index.ask(text)
        assert (outcome.decision, outcome.matches[0].id) == ("answer", entry)


def test_an_encoder_in_a_folder(tmp_path):
    model = tmp_path / "model"
    shutil.copytree(SHIPPED_FOLDER, model)
    index = Index.build([HOURS, PIN], tmp_path / "index", encoder=os.path.relpath(model))
    assert index.info().encoder == str(model.resolve())
    assert index.ask("opening hours").matches[0].id == "hours"


def test_an_encoder_that_cannot_be_downloaded_names_the_ways_on(tmp_path, examples, smsfaq):
    offline = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    result = smsfaq(
        "index",
        examples / "faq.csv",
        "--index",
        tmp_path / "index",
        "--encoder",
        "all-MiniLM-L6-v2",
        env=offline,
    )
    assert result.returncode == 1
    assert "--encoder FOLDER" in result.stderr
    assert "--encoder smsfaq" in result.stderr


def test_asking_needs_no_network_and_no_heavy_library(bank):
    script = (
        "import sys\n"
        "events = []\n"
        "sys.addaudithook(lambda event, _: events.append(event))\n"
        "import smsfaq\n"
        f"print(smsfaq.Index.open({bank.info().location!r}).ask('wat tym do u opn').decision)\n"
        "print({'socket.connect', 'socket.getaddrinfo'} & set(events))\n"
        "heavy = {'lightgbm', 'sklearn', 'pandas', 'nltk', 'torch', 'huggingface_hub'}\n"
        "print(heavy & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["answer", "set()", "set()"]
