# SPDX-License-Identifier: MIT
"""Copies that the user points to, and servers that are slow or dead."""

import http.server
import shutil
import socket
import threading
import time
from contextlib import contextmanager

import pytest

from support.ctf import TraceWriter
from support.naming import BASE, assert_named, assert_offsets, split_debug_info


def test_symbols_takes_a_file_and_finds_a_renamed_copy(tool, build, program, workdir):
    trace = tool.record(program)
    (workdir / "kept" / "v1").mkdir(parents=True)
    copy = program.rename(workdir / "kept" / "v1" / "any name")
    other = shutil.copy(build("report/naming.c", flags=["-O0"]), workdir / "kept" / program.name)
    assert_offsets(tool, trace, "missing-module")
    assert_offsets(tool, trace, "other-build", "--symbols", other)
    assert_named(tool, trace, "--symbols", other, "--symbols", copy)
    assert_named(tool, trace, "--symbols", "~/kept/v1/any name")
    assert_named(tool, trace, "--symbols", "kept/")


def test_a_renamed_debug_file_serves_a_stripped_program(tool, program, workdir):
    debug_file = workdir / "kept" / "any name"
    split_debug_info(program, debug_file, link=False)
    trace = tool.record(program)
    assert_named(tool, trace, "--symbols", debug_file)
    assert_named(tool, trace, "--symbols", debug_file.parent)


@pytest.mark.parametrize("name, cause", [("absent", "No such file"), ("text", "not an ELF file")])
def test_symbols_refuses_anything_else(tool, program, trace_of, workdir, name, cause):
    (workdir / "text").write_text("words")
    error = tool.run("view", trace_of(program), "--symbols", name, status=2).stderr
    assert f"'{name}'" in error and cause in error


@pytest.fixture
def many_missing(workdir):
    writer = TraceWriter(workdir / "written")
    writer.process()
    for number in range(8):
        start = BASE + (number << 28)
        writer.module(f"/nowhere/lib{number}.so", start, bytes([number + 1]) * 20)
        writer.malloc(1, start, hex(start + 0x10))
    writer.free(0)
    return writer.save()


def report_with_server(tool, trace, port, timeout):
    env = {
        "DEBUGINFOD_URLS": f"http://127.0.0.1:{port}",
        "DEBUGINFOD_TIMEOUT": str(timeout),
        "no_proxy": "127.0.0.1",
    }
    return tool.run("report", trace, env=env, timeout=60)


@contextmanager
def serving(answer):
    """Yields the port, and the paths that were asked for."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            answer(self)

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.server_port, requests
        finally:
            server.shutdown()


def test_a_silent_server_is_announced_and_asked_once(tool, many_missing):
    with serving(lambda request: request.rfile.read()) as (port, requests):
        result = report_with_server(tool, many_missing, port, timeout=2)
    assert len(requests) == 1
    said = " ".join((result.stderr + result.stdout).split())
    assert said.count("waiting for debuginfod") == said.count("did not deliver within 2 s") == 1


def test_a_server_that_takes_no_connection_is_given_up(tool, many_missing):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full:
        with socket.create_connection(full.getsockname()):
            result = report_with_server(tool, many_missing, full.getsockname()[1], timeout=1)
    assert "were asked no more" in " ".join((result.stderr + result.stdout).split())


def test_a_server_that_is_slow_to_say_no_is_given_up(tool, many_missing):
    def refuse_slowly(request):
        time.sleep(1.2)
        request.send_error(404)

    with serving(refuse_slowly) as (port, requests):
        result = report_with_server(tool, many_missing, port, timeout=2)
    assert len(requests) <= 2
    assert "were asked no more" in " ".join((result.stderr + result.stdout).split())


def test_a_slow_server_that_delivers_is_waited_for(tool, program, trace_of):
    trace, content = trace_of(program, "holder"), program.read_bytes()
    program.unlink()

    def deliver_slowly(request):
        request.send_response(200)
        request.send_header("Content-Length", len(content))
        request.end_headers()
        time.sleep(2.2)
        request.wfile.write(content)

    with serving(deliver_slowly) as (port, _):
        result = report_with_server(tool, trace, port, timeout=30)
    assert "waiting for debuginfod to send the debug information of naming" in result.stderr
    assert "innermost at " in result.stdout and "warning" not in result.stdout + result.stderr


def test_a_server_that_refuses_connections_gets_one_warning(tool, many_missing):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = report_with_server(tool, many_missing, closed.getsockname()[1], timeout=30)
    assert " ".join((result.stderr + result.stdout).split()).count("Check DEBUGINFOD_URLS") == 1
