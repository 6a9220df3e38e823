import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(autouse=True)
def in_a_clone(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", PATH)


def commands(page):
    """The page's blocks as shell scripts, less the benchmarks."""
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert blocks
    return [
        textwrap.dedent(code) if language == "sh" else f"python <<'END'\n{code}END"
        for language, code in blocks
        if "-m benchmarks" not in code
    ]


def run(script):
    result = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@contextmanager
def serving(script):
    """Run a script that ends in `smsfaq serve`, on a free port, and yield the address."""
    script = re.sub(r"^smsfaq serve", r"exec \g<0> --port 0", script, flags=re.MULTILINE)
    with subprocess.Popen(["bash", "-ec", script], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(m[1] for line in process.stderr if (m := re.search(r"http://(\S+)", line)))
        finally:
            process.send_signal(signal.SIGTERM)


@pytest.mark.parametrize(
    "page", ["indexing.md", "asking.md", "training.md", "enrich.md", "conversation.md"]
)
def test_the_commands_of_a_page_run(page):
    assert "".join(map(run, commands(page)))


def test_the_commands_of_the_serving_page_run():
    pd.read_csv("examples/faq.csv").to_excel("faq.xlsx", index=False)
    start, start_with_twilio, curl, export = commands("serve.md")
    assert "localhost:8000" in curl
    with serving(start) as address:
        assert '"hours"' in run(curl.replace("localhost:8000", f"--noproxy '*' {address}"))
    with serving(start_with_twilio) as address:
        assert "signature" in run(f"curl --noproxy '*' -d Body=hi {address}/sms/twilio")
    run(export)
    assert Path("gaps.csv").read_text().startswith("id,text,matches")


def test_the_commands_of_the_cluster_page_run(cluster_location):
    script, shown = commands("elasticsearch.md")[0], "http://localhost:9200/faq"
    assert shown in script
    printed = run(script.replace(shown, cluster_location))
    assert "[hours" in printed and cluster_location in printed


def test_the_commands_of_the_pairs_page_run():
    questions = list(pd.read_csv("examples/faq.csv")["question"][:21])
    pairs = [(f"Tell me: {questions[n + n % 2]}", questions[n], 1 - n % 2) for n in range(20)]
    msrp = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n" + "".join(
        f"{label}\t1\t2\t{first}\t{second}\n" for first, second, label in pairs
    )
    records = "".join(
        f'<paraphrase><value name="text_1">{first}</value><value name="text_2">{second}</value>'
        f'<value name="class">{2 * label - 1}</value></paraphrase>'
        for first, second, label in pairs
    )
    for name in ("msr_paraphrase_train.txt", "msr_paraphrase_test.txt"):
        Path(name).write_text(msrp)
    for name in ("paraphrases.xml", "paraphrases_gold.xml"):
        Path(name).write_text(f"<data><corpus>{records}</corpus></data>")
    assert '"accuracy"' in "".join(map(run, commands("pairs.md")))
    assert Path("ru.pairs").exists()


def test_the_readme_shows_a_real_exchange(smsfaq, bank):
    exchange = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    messages = re.findall(r"^> (.*)", exchange, re.MULTILINE)
    printed = smsfaq("ask", "--index", bank.info().location, stdin="\n".join(messages)).stdout
    # Int8 arithmetic differs a little between processors.
    assert re.sub(r"\d\.\d\d]", "", printed).strip() == re.sub(r"\d\.\d\d]", "", exchange).strip()


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
