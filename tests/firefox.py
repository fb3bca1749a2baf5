"""The system's Firefox over WebDriver BiDi. Playwright drives only its own build, which it downloads."""

import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect


class Browser:
    def __init__(self, link):
        self._link = link
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **parameters):
        self._link.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self._link.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, script):
        found = self.ask("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True)
        assert found["type"] == "success", found
        return found["result"].get("value")

    def wait_for(self, selector, words):
        deadline = time.monotonic() + 60
        while words not in (text := self.run(f"document.querySelector({json.dumps(selector)}).innerText")):
            assert time.monotonic() < deadline, text
            time.sleep(0.1)


@contextmanager
def firefox(url, profile):
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, max_size=None) as link:
                browser = Browser(link)
                browser.ask("browsingContext.navigate", context=browser.tab, url=url, wait="complete")
                yield browser
        finally:
            process.terminate()
