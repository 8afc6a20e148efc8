# SPDX-License-Identifier: MIT
"""top, as tmux shows it."""

import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from support import recording
from support.daemon import wait_until
from support.service import with_attaching


class Terminal:
    """A tmux server of the test's own, whose one pane runs top and then prints its status."""

    def __init__(self, tool):
        self.tool = tool
        self.env = {
            **tool.env,
            "TMPDIR": str(tool.directory),
            "LC_ALL": "C.UTF-8",
            "SHELL": "/bin/sh",
        }

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-S", self.tool.directory / "tmux", "-f", "/dev/null", *arguments]
        options = {
            "env": self.env,
            "cwd": self.tool.directory,
            "capture_output": True,
            "text": True,
        }
        return subprocess.run(command, check=check, **options).stdout

    def start(self, *arguments):
        top = shlex.join(map(str, [self.tool.path, "top", *arguments]))
        script = f"trap : INT; {top}; echo status $?; read _"
        self.tmux("new-session", "-d", "-x", "100", "-y", "24", script)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def expect(self, pattern):
        found = []

        def shows():
            found[:] = [re.search(pattern, self.screen())]
            return found[0]

        try:
            wait_until(shows, f"the screen shows {pattern}", 30)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.screen()}") from None
        return found[0]

    def bytes_read(self):
        """By top, from all files, as the kernel has counted them."""
        shell = self.tmux("display-message", "-p", "#{pane_pid}").strip()
        (top,) = Path(f"/proc/{shell}/task/{shell}/children").read_text().split()
        return int(re.search(r"rchar: (\d+)", Path(f"/proc/{top}/io").read_text())[1])

    def expect_first(self, column, function):
        self.expect(rf">{column}.*Stack *\n.*  {function}\b")


@pytest.fixture
def terminal(product, workdir):
    made = Terminal(recording.Tool(product.tool, workdir))
    yield made
    made.tmux("kill-server", check=False)
    made.tool.end_processes()


@pytest.fixture(scope="module")
def serving(build):
    return build("report/serving.c", libs=("-ldl",))


def test_a_command_is_shown_sorted_opened_and_ended(terminal, serving):
    terminal.start("--sample=16K", "--", serving, 100000)
    terminal.expect("Estimates from samples of 16K")
    terminal.expect(r"Live .*, RSS [\d.]+ MiB")
    terminal.press("g")
    terminal.expect_first("Growth/h", "drip < main")
    terminal.press("Enter")
    terminal.expect(r"drip at .*serving\.c:\d+ *\nmain at ")
    first = terminal.expect(r"Live (.*) \+/- .*, growing")[1]
    terminal.expect(rf"Live (?!{re.escape(first)})")
    terminal.press("Enter", "a")
    terminal.expect_first("Alloc/s", "(churn|cache_entry)")
    terminal.press("w")
    terminal.expect("are estimates")
    terminal.press("q")
    terminal.expect(r"ready *\n(.*\n)*status 0")
    assert "serving" not in terminal.tool.processes().values()
    assert not list(terminal.tool.directory.glob("lttng-callstack-top-*"))


def test_a_running_recording_is_followed_and_left_running(terminal, serving):
    tool = terminal.tool
    options = ("-o", tool.trace, "--sample=16K", "--max-size=1G")
    with tool.start("record", *options, "--", serving) as process:
        assert process.stdout.readline() == "ready\n"
        terminal.start(tool.trace)
        terminal.expect(r"recording *\n(.*\n)* +5\.0 MiB .* load_settings < main")
        terminal.press("q")
        terminal.expect("status 0")
        assert process.poll() is None
        recording.finish(process, input="")


def test_each_screen_reads_only_what_is_new_and_agrees_with_report(terminal, serving):
    tool = terminal.tool
    options = ("-o", tool.trace, "--heap", "--no-compact", "--max-size=1G")
    with tool.start("record", *options, "--", serving) as process:
        assert process.stdout.readline() == "ready\n"
        terminal.start(tool.trace)
        terminal.expect(r"Every allocation over [1-9][.\d]* s")
        (pid,) = [pid for pid, name in tool.processes().items() if name == "serving"]
        os.kill(pid, signal.SIGSTOP)
        try:

            def agrees():
                text = tool.run("report", tool.trace, "--by=live").stdout
                span, live = re.search(r"events in (.*)(?s:.*)\nLive +(\S+ \w+)", text).groups()
                return re.search(rf"over {span}, recording *\nLive {live},", terminal.screen())

            wait_until(agrees, "top shows the figures of report", 30)
            before = terminal.bytes_read()
            wait_until(lambda: terminal.bytes_read() > before, "top refreshes", 30)
            terminal.expect(rf"allocating (?!{terminal.expect(r'allocating (.*/s)')[1]})")
            size = sum(path.stat().st_size for path in tool.trace.rglob("*"))
            assert terminal.bytes_read() - before < size / 4
        finally:
            os.kill(pid, signal.SIGCONT)
        recording.finish(process, input="")


def test_cpu_time_and_waits_have_columns_only_if_recorded(terminal, writer):
    time = "lttng_ust_callstack_time:"
    for stack in "parse main", "parse main", "emit main":
        writer.event(f"{time}sample", f"<signal> {stack}", weight=2 * 10**6, source=1)
    writer.event(f"{time}wait", "fetch main", time=10**9, call="read", object=3, duration=10**8)
    terminal.start(writer.save())
    terminal.expect(
        r"CPU 6.00 ms, waiting 100.00 ms *\n +>CPU +Wait  Stack *\n +4.00 ms .* parse < main"
    )
    terminal.press("b")
    terminal.expect_first("Wait", "fetch < main")
    assert "Live" not in terminal.screen()


def test_a_command_is_recorded_for_the_column_that_sorts(terminal, serving):
    terminal.start("--by=wait", "--cpu", "--", serving, 100000)
    terminal.expect(r"Live +Growth/h +Alloc/s +CPU +>Wait  Stack *\n.* m?s  (churn|main)")
    terminal.press("q")
    terminal.expect("status 0")


@with_attaching
def test_a_running_process_is_shown_and_runs_on(terminal, serving):
    with subprocess.Popen([serving], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        terminal.start("--pid", process.pid, "--sample=16K", "--by=growth")
        terminal.expect_first("Growth/h", "drip < main")
        terminal.press("C-c")
        terminal.expect("status 0")
        assert process.poll() is None
    assert process.returncode == 0


def test_names_stay_text_at_any_size(terminal, odd_trace):
    terminal.start(odd_trace)
    terminal.expect(re.escape(r"\x1b[31mred\x1b]0;title\x07"))
    assert "title" not in terminal.tmux("display-message", "-p", "#{pane_title}")
    terminal.press("Down", "Enter")
    terminal.expect(r"Live 104 B(.*\n)*bad\\xff.*café")
    terminal.tmux("resize-window", "-x", "12", "-y", "2")
    terminal.press("Enter", "NPage", "w", "Escape")
    terminal.tmux("resize-window", "-x", "100", "-y", "24")
    terminal.expect(r">Live(.*\n)*.*first;second")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("--", "./missing"), "missing"),
        (("--sample=often", "--", "true"), "--sample"),
        (("--by=size", "."), "--by takes live, growth, rate, cpu or wait"),
        (("--keep=1m", "."), "Give a command or --pid"),
        ((".",), "trace"),
    ],
)
def test_what_cannot_be_shown_is_explained(terminal, arguments, message):
    terminal.start(*arguments)
    terminal.expect(rf"lttng-callstack: .*{message}(.*\n)*status 2")


def test_a_script_is_sent_to_report(tool, odd_trace):
    assert "needs a terminal" in tool.run("top", odd_trace, status=2).stderr


def test_a_row_begins_in_the_programs_own_code_without_debug_information(terminal, build):
    node = build("report/ros2_node.cpp", flags=("-O0", "-g0"), libs=("-llttng-ust", "-ldl"))
    terminal.tool.record("--heap", node, input="go\n" * 1000)
    terminal.start("--by=rate", terminal.tool.trace)
    terminal.expect_first("Alloc/s", "Planner::on_scan < rclcpp::Executor::execute_any")
