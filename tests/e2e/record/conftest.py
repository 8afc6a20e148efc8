import pytest

from support.recording import Tool


@pytest.fixture
def tool(product, workdir):
    made = Tool(product.tool, workdir)
    yield made
    made.end_processes()


@pytest.fixture(scope="session")
def work(build):
    return build.traced("record/work.c", flags=("-O1",))
