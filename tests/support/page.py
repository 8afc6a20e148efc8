# SPDX-License-Identifier: MIT
"""The HTML report, open in a browser."""

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

WIDTHS = """return [...document.querySelectorAll(arguments[0])].map((frame) =>
    [frame.node.name, frame.getBoundingClientRect().width / frame.parentNode.clientWidth]);"""
TABLE = """const names = [...document.querySelectorAll(arguments[0] + " th")]
    .map((cell) => cell.textContent);
    return [...document.querySelectorAll(arguments[0] + " tbody tr")].map((row) =>
        Object.fromEntries([...row.cells].map((cell, i) =>
            [names[i], cell.dataset.value ? +cell.dataset.value : cell.textContent])));"""
TOTALS = """return Object.fromEntries([...document.querySelectorAll("#measures [data-value]")]
    .map((figure) => [figure.parentNode.name, +figure.dataset.value]));"""


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path
        browser.get_log("browser")
        self.load()

    def load(self, view=""):
        self.browser.get("about:blank")
        self.browser.get(f"{self.path.as_uri()}#{view}")
        WebDriverWait(self.browser, 60, 0.01).until(lambda _: self.find("[aria-busy=false]"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def widths(self, selector=".frame"):
        return dict(self.browser.execute_script(WIDTHS, selector))

    def frame(self, name):
        return self.browser.find_element(By.XPATH, f"//*[@id='flame']/*[text()='{name}']")

    def hover(self, element):
        ActionChains(self.browser, duration=0).move_to_element(element).perform()
        return self.find("#tooltip").text

    def sort_by(self, column):
        self.browser.find_element(By.XPATH, f"//*[@id='sites']//th/*[text()='{column}']").click()

    def table(self, selector="#sites"):
        return self.browser.execute_script(TABLE, selector)

    def totals(self):
        return self.browser.execute_script(TOTALS)
