# SPDX-License-Identifier: MIT
"""The HTML report, open in a browser."""

import shlex

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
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

    def go(self, view):
        """Follows a link to another view of the open page, which is faster than loading it."""
        script = "history.pushState(null, '', arguments[0]); dispatchEvent(new Event('popstate'))"
        self.browser.execute_script(script, f"#{view}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def widths(self, selector=".frame"):
        return dict(self.browser.execute_script(WIDTHS, selector))

    def frame(self, name):
        return self.browser.find_element(By.XPATH, f"//*[@id='flame']/*[text()='{name}']")

    def hover(self, element, offset=0):
        actions = ActionChains(self.browser, duration=0)
        actions.move_to_element_with_offset(element, offset, 0).perform()
        return self.find("#tooltip").text

    def click_at_pointer(self):
        ActionChains(self.browser, duration=0).click().perform()

    def type_over(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a")
        self.find(selector).send_keys(text, Keys.ENTER)

    def sort_by(self, column, table="sites"):
        self.browser.find_element(By.XPATH, f"//*[@id='{table}']//th/*[text()='{column}']").click()

    def ids(self, key):
        """The pids or the tids that can be chosen."""
        script = "return [...document.getElementById(arguments[0])].map((each) => each.value)"
        return self.browser.execute_script(script, key)[1:]

    def options(self):
        """The options of report that the page says it is narrowed to."""
        return shlex.split(self.texts("#narrowed code")[0])

    def table(self, selector="#sites"):
        return self.browser.execute_script(TABLE, selector)

    def totals(self):
        return self.browser.execute_script(TOTALS)

    def assert_same_totals(self, tool, trace):
        shown, options = self.totals(), self.options()
        assert len(options) > 2 and len(shown) > 1
        by = ["--by=live"] if "live" in shown else []
        totals = tool.report(trace, *options, *by, status=None)["totals"]
        expected = {name: totals[name.replace("-", "_")] for name in shown}
        assert shown == expected, f"{options}: {shown} in the page, {expected} in report"
