import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from smsfaq import Index

MARKUP = "<img src=x onerror=alert(1)> zebra"
KEY = "a-key-that-is-long-enough"


@contextmanager
def console(folder):
    """Yield the real command's process, and Chromium on its page."""
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    command = [sys.executable, "-m", "smsfaq", "serve", "--index", folder, "--port", "0"]
    env = os.environ | {"SMSFAQ_API_KEY": KEY}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            url = next(m[0] for line in process.stderr if (m := re.search(r"http://\S+", line)))
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium)
                login = {"username": "", "password": KEY}
                yield process, browser.new_page(base_url=url, http_credentials=login)
        finally:
            process.kill()


def test_try_review_retrain_and_survive_a_kill(tmp_path, examples, smsfaq):
    expect.set_options(timeout=60_000)
    Index.build(examples / "faq.csv", tmp_path)
    with console(tmp_path) as (process, page):
        texts = ["best pizza recipe", "a good pizza recipe", "Best pizza recipe!", MARKUP]
        assert page.request.post("/ask/batch", data={"texts": texts}).ok
        page.set_viewport_size({"width": 360, "height": 740})
        page.goto("/")
        page.get_by_label("A message").fill("wat tym do u opn")
        page.keyboard.press("Enter")
        expect(page.locator("#trial")).to_contain_text("Branches open 9am")
        expect(page.locator("#trial")).to_contain_text("1 segment, GSM-7")
        expect(page.locator("#days")).to_contain_text("0 of 4")

        pizza, markup = page.locator("article").nth(0), page.locator("article").nth(1)
        expect(pizza).to_contain_text("3 messages")
        expect(markup).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        pizza.get_by_text("Not ours").click()
        pizza.get_by_text("Undo").click()
        pizza.get_by_text("Not ours").click()
        markup.get_by_text("Find entry").click()
        page.keyboard.type("locker\n")
        markup.locator("form + div .entry").first.click()
        expect(page.locator("#labels")).to_have_text("3 labels, 3 not yet learnt")

        page.locator("#retrain").click()
        expect(page.locator("#training")).to_contain_text("Trained on 3 labelled messages")
        expect(page.locator("#groups")).to_have_text("Nothing to review.")
        expect(page.locator("#labels")).to_have_text("3 labels, 0 not yet learnt")
        process.kill()
    assert f'"{MARKUP}","locker"' in smsfaq("export", "labels", "--index", tmp_path).stdout


def test_the_api_reference_works_under_the_content_security_policy(tmp_path, examples):
    Index.build(examples / "faq.csv", tmp_path, encoder="none")
    with console(tmp_path) as (_, page):
        errors, urls = [], []
        page.on("console", lambda note: note.type == "error" and errors.append(note.text))
        page.on("request", lambda request: urls.append(request.url))
        page.goto("/docs")
        page.get_by_text("/ask", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("Branches open 9am")
        assert errors == [] and all(url.startswith(page.url.removesuffix("docs")) for url in urls)
