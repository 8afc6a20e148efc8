# SPDX-License-Identifier: MIT
"""The tests of the HTML page, which make check runs in Chromium, in Firefox."""

import tempfile

import pytest

from e2e.report.conftest import *  # noqa: F401,F403
from e2e.report.test_html import *  # noqa: F401,F403
from e2e.report.test_html_measures import *  # noqa: F401,F403
from e2e.report.test_html_narrowing import *  # noqa: F401,F403
from e2e.report.test_html_stretches import *  # noqa: F401,F403
from support.firefox import firefox

# It switches the color scheme by a command that only Chromium has.
del test_all_text_has_the_contrast_that_wcag_asks  # noqa: F821


@pytest.fixture(scope="module")
def browser(scratch):
    with firefox(tempfile.mkdtemp(dir=scratch)) as driver:
        yield driver
