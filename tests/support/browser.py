# SPDX-License-Identifier: MIT
"""Headless Chromium, kept off the network."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server
    --window-size=1280,1000""".split()


@contextlib.contextmanager
def chromium(directory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={directory}"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    env = {**os.environ, "HOME": str(directory), "TMPDIR": str(directory)}
    driver = webdriver.Chrome(
        service=Service(shutil.which("chromedriver"), env=env), options=options
    )
    try:
        yield driver
    finally:
        driver.quit()
