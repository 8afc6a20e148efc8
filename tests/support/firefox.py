# SPDX-License-Identifier: MIT
"""Headless Firefox, kept off the network.

Debian has no geckodriver. That program only passes WebDriver's commands on to Marionette, the
server in Firefox, so this does the same for the commands that the tests use.
"""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

from selenium import webdriver

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
# Selenium's names of commands, and Marionette's.
COMMANDS = {
    "actions": "PerformActions",
    "clearElement": "ElementClear",
    "clickElement": "ElementClick",
    "findChildElement": "FindElement",
    "findChildElements": "FindElements",
    "findElement": "FindElement",
    "findElements": "FindElements",
    "get": "Navigate",
    "getCurrentUrl": "GetCurrentURL",
    "getElementProperty": "GetElementProperty",
    "getElementRect": "GetElementRect",
    "getElementTagName": "GetElementTagName",
    "getElementAttribute": "GetElementAttribute",
    "getElementText": "GetElementText",
    "getTitle": "GetTitle",
    "goBack": "Back",
    "isElementEnabled": "IsElementEnabled",
    "isElementSelected": "IsElementSelected",
    "newSession": "NewSession",
    "screenshot": "TakeScreenshot",
    "sendKeysToElement": "ElementSendKeys",
    "setWindowRect": "SetWindowRect",
    "switchToFrame": "SwitchToFrame",
    "w3cExecuteScript": "ExecuteScript",
    "w3cGetActiveElement": "GetActiveElement",
}


class Marionette:
    """Each message is its length, a colon and some JSON."""

    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has closed the connection"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        if command.startswith("findChild"):
            parameters["element"] = parameters.pop("id")
        parameters = {} if command == "newSession" else parameters
        message = json.dumps([0, 1, f"WebDriver:{COMMANDS[command]}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and "value" in result else {"value": result}


class Firefox(webdriver.Remote):
    def __init__(self, port, log):
        self.log = log
        super().__init__(Marionette(port), options=webdriver.FirefoxOptions())

    def get_log(self, _):
        """The pages' errors since the last call."""
        return [line for line in self.log if "JavaScript error: file:" in line]


def wait_for_port(directory, process):
    port_file = directory / "MarionetteActivePort"
    while not (port_file.exists() and port_file.read_text().strip()):
        assert process.poll() is None, (directory / "log").read_text()
        time.sleep(0.05)
    return int(port_file.read_text())


@contextlib.contextmanager
def firefox(directory):
    directory = Path(directory)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is missing. Run: build-aux/install-packages real"
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items()]
    (directory / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--offline", "--marionette", "--profile", directory]
    env = {**os.environ, "HOME": str(directory), "TMPDIR": str(directory)}
    with open(directory / "log", "w") as out, open(directory / "log", errors="replace") as log:
        process = subprocess.Popen(command, env=env, stdout=out, stderr=out)
        try:
            driver = Firefox(wait_for_port(directory, process), log)
            driver.set_window_rect(width=1280, height=1000)
            yield driver
        finally:
            process.terminate()
            process.wait()
