"""Chromium in a phone's window, driven by its DevTools protocol over two pipes."""

import json
import os
import shutil
import subprocess
import time
from itertools import count

import pytest


def chromium(folder):
    """The command for a headless one, whose profile is in the folder."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Debian's chromium.")
    options = ["--headless", "--disable-background-networking", f"--user-data-dir={folder}/profile"]
    return [program, *options, *["--no-sandbox"] * (os.geteuid() == 0)]


class Browser:
    """One tab. `requested` has each address that it asked the network for."""

    def __init__(self, url, folder, width=360):
        script = 'exec "$@" --remote-debugging-pipe --no-proxy-server 3<&0 4>&1 >/dev/null 2>&1'
        self._process = subprocess.Popen(
            ["sh", "-c", script, "sh", *chromium(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._ids, self._session, self.requested = count(1), {}, []
        self._url, self._width = url, width

    def __enter__(self):
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        size = {"width": self._width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Network.enable")
        self.call("Page.navigate", url=self._url)
        self.until("location.protocol == 'http:' && document.readyState == 'complete'")
        return self

    def __exit__(self, *error):
        self._process.communicate()  # it ends once its pipe is closed

    def call(self, method, **params):
        sent = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(sent).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._next()).get("id") != sent["id"]:
            url = message.get("params", {}).get("request", {}).get("url", "data:")
            self.requested += [url] * (not url.startswith("data:"))
        return message["result"]

    def _next(self):
        return json.loads(b"".join(iter(lambda: self._process.stdout.read(1) or b"\0", b"\0")))

    def until(self, expression):
        """The expression's value, once that is true."""
        for _ in range(1200):
            found = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
            if "exceptionDetails" not in found and (value := found["result"].get("value")):
                return value
            time.sleep(0.05)
        raise AssertionError(f"{expression} gave {found}")

    def click(self, selector):
        """Once nothing covers it. A mouse event could land where it was a frame earlier."""
        self.until(
            "(node => (node.scrollIntoView(), box = node.getBoundingClientRect(),"
            " document.elementFromPoint(box.x + 5, box.y + 5) === node &&"
            f" (node.focus(), node.click(), true)))(document.querySelector({selector!r}))"
        )

    def type(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)
