# SPDX-License-Identifier: MIT
"""The slices of the Perfetto export: samples, waits and stretches."""

import json
from collections import Counter, defaultdict

from support.realtime import LOOP, ONE_OF_EACH, build_cycles

TIME = "lttng_ust_callstack_time:"


def sample(writer, stack, time, **options):
    writer.event(f"{TIME}sample", f"<signal> {stack}", time=time, weight=1000, source=1, **options)


def wait(writer, stack, start, end):
    writer.event(f"{TIME}wait", stack, time=end, call="read", object=3, duration=end - start)


def call(writer, edge, time):
    writer.event(f"lttng_ust_cyg_profile:func_{edge}", time=time, addr=0x1000)


def export(tool, trace, *options):
    return json.loads(tool.run("report", trace, "--format=perfetto", *options).stdout)[
        "traceEvents"
    ]


def tracks(events):
    """Each track's slices, as a path, a start and an end. No slice may cross another."""
    found, open_slices = defaultdict(list), defaultdict(list)
    slices = [event for event in events if event["ph"] == "X"]
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        start, above = round(event["ts"] * 1000), open_slices[event["tid"]]
        end = start + round(event["dur"] * 1000)
        while above and above[-1][1] <= start:
            above.pop()
        assert not above or end <= above[-1][1], event
        above.append((event["name"], end))
        found[event["tid"]].append((";".join(name for name, _ in above), start, end))
    return found


def test_samples_and_waits_nest_as_their_stacks_do(tool, writer):
    writer.event("app:start", time=0)
    sample(writer, "parse main", 1000)
    sample(writer, "parse main", 2010)
    sample(writer, "fetch main", 4000)
    wait(writer, "fetch main", 2100, 9000)
    sample(writer, "emit main", 9400)
    sample(writer, "emit main", 50000)
    assert tracks(export(tool, writer.save()))[100] == [
        ("main", 0, 9400),
        ("main;parse", 0, 2010),
        ("main;fetch", 2100, 9000),
        ("main;fetch;read", 2100, 9000),
        ("main;emit", 9000, 9400),
        ("main", 49000, 50000),
        ("main;emit", 49000, 50000),
    ]


def test_samples_do_not_cross_measured_calls(tool, writer):
    call(writer, "entry", 0)
    wait(writer, "fetch main", 100, 300)
    call(writer, "exit", 1500)
    sample(writer, "emit main", 2000)
    own, second = tracks(export(tool, writer.save())).values()
    assert own == [("0x1000", 0, 1500), ("0x1000;read", 100, 300)]
    assert second == [("main", 1000, 2000), ("main;emit", 1000, 2000)]


def test_a_stretch_that_crosses_a_call_is_kept_and_has_its_label(tool, writer):
    writer.event("app:route", time=0, id=7, path="/login")
    call(writer, "entry", 1000)
    writer.event("app:begin", time=2000, id=7, size=5)
    call(writer, "exit", 3000)
    call(writer, "entry", 4000)
    writer.event("app:end", time=5000)
    call(writer, "exit", 6000)
    trace = writer.save()
    for more in [], ["--field=size=5"]:
        options = ("--between", "begin", "end", "--label", "route", "id", "path", *more)
        events = export(tool, trace, *options)
        edges = [(e["ph"], e["name"], e["ts"]) for e in events if e["cat"] == "stretch"]
        assert edges == [("b", "/login", 2), ("e", "/login", 5)]
        assert tracks(events)[100] == [("0x1000", 4000, 6000)]


def test_the_slices_of_a_real_recording_nest(tool, spending):
    trace = tool.record(spending, "waits", options=["--cpu", "--waits", "--frequency=10000"])
    paths = {path for track in tracks(export(tool, trace)).values() for path, _, _ in track}
    assert "main;block_in_each_way;await_sleeper;usleep" in paths
    assert "for_mutex;pthread_mutex_lock" in paths


def test_each_violation_is_a_slice_inside_its_stretch(tool, build):
    trace = tool.record(build_cycles(build), *ONE_OF_EACH, options=["--realtime"])
    events = export(tool, trace, *LOOP)
    violations = [event for event in events if event["cat"] == "violation"]
    groups = tool.report(trace, "--by=violations", "--group-by=event", *LOOP)["groups"]
    assert Counter(each["name"] for each in violations) == {g["name"]: g["value"] for g in groups}
    assert all(each["dur"] == 0 and "run_cycle" in each["args"]["callstack"] for each in violations)
    stretches = [(e["ts"], e["ts"] + e["dur"]) for e in events if e["cat"] == "stretch"]
    assert all(any(a <= each["ts"] <= b for a, b in stretches) for each in violations)
