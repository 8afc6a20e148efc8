import pytest

pytest.register_assert_rewrite("support.oracle", "support.samples")

from support.oracle import tracer  # noqa: E402, F401
