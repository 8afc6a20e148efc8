# SPDX-License-Identifier: MIT
"""--ros2, and ROS 2's own sessions, with a program that fires its events as rclcpp does."""

import re
import subprocess

import pytest

from support.recording import Tool, finish
from support.service import attached, running, tell, with_attaching

ROWS = {
    "/arm/planner /scan Planner::on_scan": (10, 3),
    "/arm/planner timer 2.5 ms main::{lambda()#1}": (10, 1),
    "/arm/planner /reset main::{lambda()#2}": (10, 0),
}
PLUMBING = r"__invoke|_Function_handler|allocator_traits|>::__call|__shared_count"


@pytest.fixture(scope="module")
def node(build):
    return build("report/ros2_node.cpp", flags=("-O0",), libs=("-llttng-ust", "-ldl"))


@pytest.fixture(scope="module")
def node_trace(shared_tool, node):
    options = ("--free-stacks", "-e", "ros2:*")
    return shared_tool.record(node, options=options, input="go\n")


@pytest.fixture
def recorder(product, workdir):
    made = Tool(product.tool, workdir)
    yield made
    made.end_processes()


def rows(answer):
    return {row["name"]: (row["count"], row["value"]["max"]) for row in answer["each"]["groups"]}


def start_as_ros2_does(daemon):
    session = daemon.create()
    where = ("-u", "-s", session.name)
    daemon.lttng("enable-channel", *where, "--subbuf-size=32k", "--num-subbuf=2", "ros2")
    daemon.lttng("add-context", *where, "-c", "ros2", "-t", "procname", "-t", "vpid", "-t", "vtid")
    daemon.lttng("enable-event", *where, "-c", "ros2", "ros2:*")
    return session.start()


def test_each_callback_is_named_by_its_node_its_trigger_and_its_function(tool, node_trace):
    answer = tool.report(node_trace, "--ros2")
    assert rows(answer) == ROWS and answer["sure"]
    assert list(rows(tool.report(node_trace, "--ros2", "--field=callback=*timer*"))) == [
        "/arm/planner timer 2.5 ms main::{lambda()#1}"
    ]
    said = tool.run("report", node_trace, "--ros2", "--by=allocations", "--fail-above=1", status=1)
    assert "/scan Planner::on_scan: the worst" in said.stderr and "timer" not in said.stderr


def test_each_callback_gets_a_real_time_verdict(tool, node):
    trace = tool.record(node, options=("--realtime", "-e", "ros2:*"), input="go\n")
    groups = tool.report(trace, "--ros2", "--by=violations")["each"]["groups"]
    # The timer allocates one point, and frees its last one and the three of the scan.
    assert {row["name"]: row["value"]["median"] for row in groups} == dict(zip(ROWS, (3, 5, 0)))
    said = tool.run("report", trace, "--ros2", "--by=violations", "--fail-above=0", status=1).stderr
    assert "/scan Planner::on_scan: the worst" in said


def test_two_runs_compare_by_name_and_never_by_address(tool, node, node_trace):
    again = tool.record(node, input="go\n")
    check = ("report", again, "--diff", node_trace, "--by=allocations", "--fail-above=0")
    assert "/scan a method of Planner" in tool.run(*check, "--ros2").stdout
    bare = ("--between", "callback_start", "callback_end", "--each", "--group-by=field:callback")
    assert "named by an address" in tool.run(*check, *bare, status=2).stderr


@with_attaching
def test_a_missed_registration_is_made_up_for_by_the_stacks(tool, recorder, node):
    with running(recorder, node) as process:
        with attached(recorder, process.pid, "--heap", "-e", "ros2:*"):
            tell(process, "go")
    assert rows(tool.report(recorder.trace, "--ros2")).items() >= {
        ("ros2_node Planner::on_scan", (10, 3)),
        ("ros2_node main::{lambda()#1}::operator()", (10, 1)),
    }


def test_the_traces_of_ros2_and_of_record_are_read_as_one(tool, recorder, daemon, node):
    session = start_as_ros2_does(daemon)
    env = {"LTTNG_HOME": str(daemon.home), "LTTNG_UST_REGISTER_TIMEOUT": "60000"}
    recorder.record("--heap", node, input="go\n", env=env)
    theirs = session.finish()
    assert rows(tool.report(theirs, recorder.trace, "--ros2")) == ROWS
    assert rows(tool.report(recorder.trace, theirs, "--ros2")) == ROWS
    alone = tool.report(theirs, "--ros2")
    assert alone["measure"] == "duration" and alone["sure"] and len(rows(alone)) == 3
    assert "given twice" in tool.run("report", theirs, theirs, status=2).stderr


@with_attaching
@pytest.mark.parametrize("when", ["before", "after", "elsewhere", "never"])
def test_a_callback_that_record_did_not_watch_passes_no_limit(tool, recorder, daemon, node, when):
    session = start_as_ros2_does(daemon)
    env = {"LTTNG_HOME": str(daemon.home), "LTTNG_UST_REGISTER_TIMEOUT": "60000"}
    with running(recorder, node, env=env) as process, running(recorder, node, env=env) as other:
        tell(process, *["go"] * (when == "before"))
        with attached(recorder, process.pid, "--heap"):
            tell(process, "go")
            tell(other, *["go"] * (when == "elsewhere"))
        tell(process, *["go"] * (when == "after"))
        check = ("report", session.finish(), recorder.trace, "--ros2", "--fail-above")
    said = tool.run(*check, 99, "--by=allocations", status=0 if when == "never" else 2).stderr
    assert ("did not watch" in said) == (when != "never")
    tool.run(*check, "99s", "--by=duration")


def test_a_tracepoint_that_two_sessions_have_counts_once(tool, daemon, node):
    sessions = [start_as_ros2_does(daemon), start_as_ros2_does(daemon)]
    with daemon.spawn([node], preload=(), stdin=subprocess.PIPE) as process:
        finish(process, input="go\n")
    answer = tool.report(*(session.finish() for session in sessions), "--ros2")
    assert [count for count, _ in rows(answer).values()] == [10, 10, 10]


def test_doctor_gives_a_cure_that_ros2_can_express(tool, recorder, daemon, writer):
    session = start_as_ros2_does(daemon)
    how = {"env": {"LTTNG_HOME": str(daemon.home)}, "as_ordinary_user": True}
    said = recorder.run("doctor", "--session", session.name, status=1, **how).stdout
    assert "record --heap" in said and "lttng add-context" not in said
    writer.event("ros2:callback_start", "main", callback=1)
    trace = writer.save(lost_events=7)
    (trace / "channel_0").rename(trace / "ros2_0")
    for command in ("doctor", "report"):
        said = tool.run(command, trace, status=None).stdout
        assert "subbuffer_size_ust=4194304" in said and "lttng enable-channel" not in said


def test_the_standard_librarys_plumbing_is_folded_unless_all_is_asked_for(tool, node_trace):
    for command, *options in (
        ("report", "--depth=20"),
        ("report", "--format=folded"),
        ("report", "--format=perfetto", "--between", "malloc", "malloc"),
        ("view",),
    ):
        shown = (command, node_trace, "--full-names", *options)
        folded = re.sub(r'symbol = ".*"|"symbol":".*?"', "", tool.run(*shown).stdout)
        assert not re.search(PLUMBING, folded) and "Planner::on_scan" in folded
        assert re.search("_Function_handler", tool.run(*shown, "--all").stdout)
    stacks = tool.folded(node_trace, "allocations", "--focus=Planner::on_scan")
    callers = "main;rclcpp::Executor::execute_any;Planner::on_scan"
    assert list(stacks) == [f"{callers};std::make_shared<int, int&>;operator new"]


def test_depth_applies_to_the_stacks_of_frees(tool, node_trace):
    text = tool.run("report", node_trace, "--focus=Planner::on_scan", "--depth=3").stdout
    assert re.search(r"freed by Planner::tick at .*\n +main::.*\n +rclcpp::Executor::.*\n", text)
