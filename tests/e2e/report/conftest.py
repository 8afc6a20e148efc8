# SPDX-License-Identifier: MIT
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.analysis import Tool
from support.ctf import TraceWriter
from support.product import LIBC_WRAPPER, PROVIDER

ODD_NAMES = [
    b"</script><script>document.title='broken'</script><!--",
    b"<img src=x onerror=\"document.title='broken'\">",
    b"first;second 12",
    b"\x1b[31mred\x1b]0;title\x07\xc2\x9b\nline",
    b"bad\xff\xc0\xaf\xed\xa0\x80 \xe2\x80\xae caf\xc3\xa9 \\",
    b"_ZNSt6vectorIiSaIiEE9push_backERKi",
]


@pytest.fixture
def tool(product, workdir):
    return Tool(product, workdir)


@pytest.fixture
def writer(workdir):
    return TraceWriter(workdir / "written")


@pytest.fixture(scope="session")
def shared_tool(product, scratch):
    """For the recordings that several tests read."""
    directory = Path(tempfile.mkdtemp(dir=scratch))
    directory.chmod(0o777)
    return Tool(product, directory)


@pytest.fixture(scope="session")
def heap_trace(shared_tool, build):
    return shared_tool.record(build("report/heap_cases.c"))


@pytest.fixture(scope="session")
def loop_trace(shared_tool, build):
    return shared_tool.record(build("report/loop.c", libs=("-llttng-ust", "-ldl")))


@pytest.fixture(scope="session")
def waits_trace(shared_tool, build):
    program = build("report/waits.c", flags=("-O1", "-finstrument-functions"))
    return shared_tool.record(program, options=("--locks", "--functions"))


@pytest.fixture(scope="session")
def spending(build):
    return build("time/spending.c")


@pytest.fixture(scope="session")
def version_traces(shared_tool, build):
    first = build("report/versions.c")
    second = build("report/versions.c", flags=("-O1", "-DSECOND", "-no-pie"))
    return shared_tool.record(first), shared_tool.record(second)


@pytest.fixture(scope="session")
def with_stripped_libc(scratch):
    """Words to put before a command, for a copy of libc that no debug file belongs to."""
    loaded = subprocess.check_output(["ldd", "/bin/sh"], text=True)
    libc = Path(re.search(r"libc\.so\.6 => (\S+)", loaded)[1])
    notes = subprocess.check_output(["readelf", "--notes", libc], text=True)
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", notes)[1])
    directory = Path(tempfile.mkdtemp(dir=scratch))
    changed = libc.read_bytes().replace(build_id, build_id[::-1])
    (directory / libc.name).write_bytes(changed.replace(b".gnu_debuglink", b".gnu_otherlink"))
    return "env", f"LD_LIBRARY_PATH={directory}"


@pytest.fixture(scope="module")
def browser(scratch):
    # The emulated machines have no browser, and run only the other tests.
    from support.browser import chromium

    with chromium(tempfile.mkdtemp(dir=scratch)) as driver:
        yield driver


@pytest.fixture
def by_hand(daemon):
    """Records the heap as a user's own script would, with the modules told one way or the other."""

    def record(*command, context="user", modules="provider", preload=(), **options):
        events = {
            "provider": "lttng_ust_libc:*,lttng_ust_callstack:*",
            "dump": "lttng_ust_libc:*,lttng_ust_statedump:*,lttng_ust_lib:*",
            None: "lttng_ust_libc:*",
        }
        session = daemon.start(*[context] if context else [], events=events[modules])
        daemon.run(command, preload=(*preload, LIBC_WRAPPER, PROVIDER), **options)
        return session.finish()

    return record


@pytest.fixture
def odd_trace(writer):
    """Its functions' names are each a trap for some format."""
    for number, name in enumerate(ODD_NAMES):
        word = "".join(f"%{byte:02x}" for byte in name)
        writer.malloc(100 + number, 0x1000 * (number + 1), f"{word} main")
        writer.event("app:note", f"{word} main", text=name.decode(errors="surrogateescape"))
    writer.free(0)
    return writer.save()


@pytest.fixture
def open_page(tool, browser, workdir):
    """The page must log no error, which a blocked request would be too."""

    def open_report(trace, *options):
        tool.run("report", trace, *options, "-o", "report.html")
        from support.page import Page

        return Page(browser, workdir / "report.html")

    yield open_report
    assert browser.get_log("browser") == []
