"""The server's page, in real browsers."""

import json
import re
import shutil
import signal

import pytest
import requests
from conftest import HOSTILE
from firefox import firefox
from playwright.sync_api import expect, sync_playwright
from test_server import serving

TWO_MOMS = {"a": {"names": ["mom"], "at": HOSTILE}, "b": {"names": ["mom"], "at": "work"}}
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")


@needs_chromium
def test_users_text_stays_text(exported, tmp_path):
    model = shutil.copytree(exported, tmp_path / "model")
    for name in ("config.json", "commands.json"):
        (model / name).write_text((model / name).read_text().replace('"make_call"', json.dumps(f"call{HOSTILE}")))
    (tmp_path / "v.json").write_text(json.dumps({"person": {f"who{HOSTILE}": ["mom"]}}))
    with serving(model, "--values", tmp_path / "v.json") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems, asked = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark"), [], []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        page.fill("#text", "Call mom.")
        page.keyboard.press("Enter")
        expect(page.locator("#answer code")).to_contain_text(f"call{HOSTILE}", timeout=30_000)
        assert page.inner_text("mark") == f"momperson → who{HOSTILE}"
        page.focus("#mishear")
        page.keyboard.press("Enter")
        expect(page.locator("#answer li").first).to_contain_text(re.compile("Holds|Changes"), timeout=60_000)
        requests.put(f"{server.url}/values", json={"person": TWO_MOMS}, timeout=9)
        for text, shown in (("Call mom.", f"mom ({HOSTILE}) or mom (work)?"), ("the second one", 'person="b"')):
            page.fill("#text", text)
            page.keyboard.press("Enter")
            expect(page.locator("#answer")).to_contain_text(shown, timeout=30_000)
        page.click("#again")
        expect(page.locator("#again")).to_be_hidden()
        page.fill("#text", f"Don't call 😀 {HOSTILE}")
        page.keyboard.press("Enter")
        expect(page.locator("#answer")).to_contain_text(
            'No action (negated): "Don\'t" says not to do it.', timeout=30_000
        )
        assert "<" in page.inner_text(".sentence") and page.locator("#answer img, #answer script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        browser.close()
    assert problems == [] and all(url.startswith(server.url) for url in asked)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()


def ask(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")
    return expect(page.locator("#answer"))


@needs_chromium
def test_a_newcomer_is_shown_what_to_say_and_why_nothing_was_done(exported, page, tmp_path):
    moms = {f"mom {number}": ["mom"] for number in range(7)}
    (tmp_path / "v.json").write_text(json.dumps({"person": {**moms, "d1": ["Davit"], "d2": ["Davin"]}}))
    with serving(exported, "--values", tmp_path / "v.json") as server:
        page.goto(server.url)
        page.locator("#intents li", has_text="make_call").locator("button").click()
        expect(page.locator("#answer code")).to_contain_text("make_call")
        ask(page, "Call David.").to_contain_text("d1, ahead of d2")
        ask(page, "Call mom.").to_contain_text("mom 4 or others?")
        page.click("#again")
        ask(page, "Please don't call David.").to_contain_text("says not to do it")
        assert page.inner_text("mark.objection") == "Please don't"
        ask(page, "call mom " * 100).to_have_text("That has 900 characters. Say one request, in up to 500.")


@needs_chromium
def test_a_wrong_token_a_wait_and_a_server_that_is_gone(exported, page):
    with serving(exported, "--token", "secret") as server:
        page.add_init_script(
            "const own = AbortSignal.timeout; AbortSignal.timeout = (ms) => own.call(AbortSignal, window.wait ?? ms)"
        )
        page.goto(server.url)
        expect(page.locator("#answer")).to_contain_text("needs its token")
        for token, shown in (
            ("wrong", "That token is wrong."),
            ("geheim€", "That token is wrong:"),
            ("secret", "make_call"),
        ):
            page.fill("#token", token)
            ask(page, "Call mom.").to_contain_text(shown)
            expect(page.locator("#token")).not_to_be_focused()
        expect(page.locator("#intents")).to_contain_text("make_call")
        server.process.send_signal(signal.SIGSTOP)
        page.evaluate("window.wait = 3000")
        ask(page, "Call David.").to_have_text("Reading it…")
        expect(page.locator("#answer")).to_have_text("The server took too long to answer.")
        server.process.kill()
        server.process.wait()
        ask(page, "Call David.").to_have_text("The server did not answer.")


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="firefox-esr is not installed")
def test_the_page_in_firefox(exported, tmp_path):
    with serving(exported) as server, firefox(server.url, tmp_path) as browser:
        browser.wait_for("#intents", "make_call")
        for button, shown in (("understand", 'make_call person="mom"'), ("mishear", "imitated transcripts")):
            browser.run(f"byId('text').value = 'Call mom.'; byId('{button}').click()")
            browser.wait_for("#answer", shown)
