import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["indexing.md", "asking.md", "training.md"])
def test_the_commands_of_a_page_run(page, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert blocks
    for language, code in blocks:
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        result = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr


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
