# SPDX-License-Identifier: MIT
"""source.callstack.trace, through babeltrace2 and its Python bindings."""

import json
import os
import re
import shutil
import subprocess

import pytest

from support.ctf import TraceWriter
from support.recording import count_events

READ = """
import bt2, json, sys

def plain(field):
    if isinstance(field, bt2._StructureFieldConst):
        return {name: plain(member) for name, member in field.items()}
    if isinstance(field, bt2._ArrayFieldConst):
        return [plain(item) for item in field]
    if isinstance(field, bt2._VariantFieldConst):
        return plain(field.selected_option)
    if getattr(field, "labels", None):
        return field.labels[0]
    return field._value

plugin, name, *inputs = sys.argv[1:]
source = bt2.ComponentSpec.from_named_plugin_and_component_class(plugin, name, {"inputs": inputs})
for message in bt2.TraceCollectionMessageIterator(source):
    if isinstance(message, bt2._EventMessageConst):
        event = message.event
        print(json.dumps({
            "time_ns": message.default_clock_snapshot.ns_from_origin, "event": event.name,
            "others": plain(event.specific_context_field) if event.specific_context_field else {},
            "fields": plain(event.payload_field), **plain(event.common_context_field)}))
"""

# As one would write it for source.ctf.fs. It knows nothing of the plugin.
OLD_SCRIPT = """
import bt2, json, sys

def described(field):
    if not isinstance(field, bt2._IntegerFieldConst):
        return type(field).__name__
    return [isinstance(field, bt2._SignedIntegerFieldConst), field.cls.preferred_display_base]

for message in bt2.TraceCollectionMessageIterator(sys.argv[1]):
    if type(message) is bt2._EventMessageConst:
        event = message.event
        if event.name.startswith(("lttng_ust_libc:", "app:loop")):
            contexts = ["vpid", "vtid", "pid_ns"] + ["procname"] * ("free" not in event.name)
            names = [*contexts, *event.payload_field]
            print(json.dumps({
                "event": event.name,
                "types": [(name, described(event[name])) for name in names],
                "values": {name: event[name]._value for name in names},
                "host": str(event.stream.trace.environment["hostname"])}))
"""
TOO_FAR = 'inputs=["a"], clock-class-offset-s=9000000000'
CHUNK = "archives/20240501T140307+0200-20240501T140308+0200-{}"
SNAPSHOT = "snapshot-1-20240501-140307-{}"
CALLS, GAP = "lttng_ust_callstack_packed:records", "lttng_ust_callstack_packed:gap"


@pytest.fixture(scope="module")
def record_both(shared_tool, build):
    programs = build("report/heap_cases.c"), build("report/loop.c", libs=("-llttng-ust", "-ldl"))
    return lambda option: shared_tool.record("sh", "-c", '"$0" && "$1"', *programs, options=option)


@pytest.fixture(scope="module")
def packed(record_both):
    return record_both([])


@pytest.fixture(scope="module")
def ordinary(record_both):
    return record_both(["--no-compact"])


@pytest.fixture
def run(product, tool):
    def run_with_plugin(*command, status=0):
        env = {**tool.env, "BABELTRACE_PLUGIN_PATH": str(product.lib / "babeltrace2/plugins")}
        options = {"cwd": tool.directory, "env": env, "capture_output": True, "errors": "replace"}
        result = subprocess.run(list(map(str, command)), **options)
        assert result.returncode == status, result.stderr
        return result

    return run_with_plugin


def read(run, *inputs, component=("callstack", "trace")):
    output = run("/usr/bin/python3", "-c", READ, *component, *inputs).stdout
    return list(map(json.loads, output.splitlines()))


def source(*inputs):
    listed = ", ".join(f'"{each}"' for each in inputs)
    return "babeltrace2", "-c", "source.callstack.trace", "--params", f"inputs=[{listed}]"


@pytest.mark.parametrize("options", [[], ["--no-compact"]], ids=["packed", "ordinary"])
def test_every_event_has_views_frames(run, tool, build, options):
    trace = tool.record(build("report/loop.c", libs=("-llttng-ust", "-ldl")), options=options)
    given, viewed = read(run, trace), tool.view(trace, "--all")
    assert len(given) == len(viewed) and sum(bool(e["callstack"]) for e in given) > 10
    for ours, theirs in zip(given, viewed):
        assert [ours[key] for key in ("time_ns", "event", "vpid", "vtid", "callstack_end")] == [
            theirs[key] for key in ("time_ns", "event", "pid", "tid", "end")
        ]
        assert [(f["function"], f["file"], f["line"], f["inlined"]) for f in ours["callstack"]] == [
            (f["function"], f.get("file", ""), f.get("line", 0), f["inlined"])
            for f in theirs["frames"]
        ]


def test_every_context_is_passed_on(run, daemon, build):
    session = daemon.create().channel("user", events="app:*")
    daemon.lttng("add-context", "-u", "-s", session.name, "-t", "vuid", "-t", "ip")
    session.start()
    daemon.run([build("report/loop.c", libs=("-llttng-ust", "-ldl"))])
    trace = session.finish()
    ours = [event["others"] for event in read(run, trace) if event["event"].startswith("app:")]
    theirs = read(run, next(trace.rglob("metadata")).parent, component=("ctf", "fs"))
    assert ours == [{"vuid": event["vuid"], "ip": event["ip"]} for event in theirs] != []


def test_the_fields_are_those_of_source_ctf_fs(run, ordinary):
    def fields(events):
        return sorted(
            json.dumps(
                [e["time_ns"], e["event"], {k: v for k, v in e["fields"].items() if k[0] != "_"}]
            )
            for e in events
        )

    for metadata in ordinary.rglob("metadata"):
        ours, theirs = read(run, metadata.parent), read(
            run, metadata.parent, component=("ctf", "fs")
        )
        assert fields(e for e in ours if e["event"] != "lttng_callstack:warning") == fields(theirs)


def test_sink_ctf_fs_keeps_the_names(run, tool, heap_trace):
    run(*source(heap_trace), "--output-format=ctf", "--output=converted")
    assert count_events(tool.directory / "converted") == (len(tool.view(heap_trace, "--all")), 0)
    assert 'function = "leak_three"' in run("babeltrace2", "converted").stdout


def test_several_inputs_and_a_pack(run, tool, heap_trace, loop_trace):
    tool.run("pack", loop_trace, "-o", "one")
    lines = run(*source(heap_trace, "one")).stdout.splitlines()
    assert len(lines) == sum(len(tool.view(each, "--all")) for each in (heap_trace, loop_trace))


def test_a_reader_that_stops_early(run, loop_trace):
    script = "import bt2, sys; spec = bt2.ComponentSpec.from_named_plugin_and_component_class("
    script += "'callstack', 'trace', {'inputs': sys.argv[1:]}); "
    script += "messages = bt2.TraceCollectionMessageIterator(spec); next(messages); del messages"
    assert not run("/usr/bin/python3", "-c", script, loop_trace).stderr


def test_losses_are_said(run, writer):
    writer.malloc(1, 0x10)
    writer.free(0x10)
    trace = writer.save(lost_events=5)
    result = run(*source(trace))
    assert "5 events" in result.stderr and 'code = "lost-events"' in result.stdout
    assert "Tracer discarded 5 events" in result.stderr
    run(*source(trace), "--output-format=ctf", "--output=converted")
    assert "Tracer discarded 5 events" in run("babeltrace2", "converted").stderr


def test_bad_input(run):
    assert "cannot read the trace" in run(*source("nowhere"), status=1).stderr
    for parameters in ("inputs=3", "inputs=[1]", 'inputs=["a"], other=1', TOO_FAR):
        assert "Give inputs=" in run(*source()[:-1], parameters, status=1).stderr


def test_generated_code_has_its_names(run, writer):
    writer.malloc(1, 0x10, "0x5011")
    trace = writer.save()
    (trace / ".perf-100.map").write_text("5000 20 generated\n")
    assert [frame["function"] for frame in read(run, trace)[-1]["callstack"]] == ["generated"]


def chosen(run, path):
    """The component class that babeltrace2 picks for each input that it finds."""
    words = run("babeltrace2", "--run-args-0", path).stdout.split("\0")
    found, kind = {}, None
    for word in words:
        kind = word.partition(":")[2] if word.startswith("auto-disc") else kind
        for each in re.findall(r'"([^"]*)"', word) if word.startswith("inputs=") else ():
            assert each not in found
            found[each] = kind.split(".")[1]
    return found


def write_directory(path, *events):
    """A CTF directory that declares these events."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = TraceWriter(path)
    for name in events:
        writer.event(name)
    writer.save()


def test_an_old_script_reads_a_packed_trace(run, packed, ordinary):
    def of_the_program(event):
        return event["event"].startswith("app:") or event["values"].get("size") in (100, 20, 3)

    def order(events):
        start = [each["event"] for each in events].index("app:loop_start")
        return [
            (each["event"], each["host"], *map(each["values"].get, ("size", "procname", "pid_ns")))
            + (each["values"]["vtid"] == each["values"]["vpid"],)
            for each in filter(of_the_program, events[start:])
        ]

    new, old = (
        list(map(json.loads, run("/usr/bin/python3", "-c", OLD_SCRIPT, trace).stdout.splitlines()))
        for trace in (packed, ordinary)
    )
    types = [{each["event"]: each["types"] for each in events} for events in (new, old)]
    assert types[0] == types[1] and len(types[0]) == 8
    assert order(new) == order(old) and len(order(new)) >= 15


def test_a_programs_own_payloads_are_as_source_ctf_fs_gives_them(run, packed):
    def payloads(*options):
        lines = run("babeltrace2", *options, packed).stdout.splitlines()
        return [line.rpartition(" }, { ")[2] for line in lines if " app:values: " in line]

    (ours,), (theirs,) = payloads(), payloads("--input-format=ctf")
    for pattern in (r'color = \( "red" : container = 1 \)', r"_\w+_length = \d+"):
        assert re.findall(pattern, ours) == re.findall(pattern, theirs) != []


def test_only_packed_traces_are_claimed(run, tool, packed, ordinary):
    """The traces' names are those that LTTng gives to the parts of one."""
    shutil.copytree(packed, tool.directory / "all" / SNAPSHOT.format(0))
    shutil.copytree(packed, tool.directory / "all/archives/first")
    shutil.copytree(ordinary, tool.directory / "all/archives/second")
    found = chosen(run, "all")
    ours = {path for path, plugin in found.items() if plugin == "callstack"}
    assert ours == {f"all/{SNAPSHOT.format(0)}", "all/archives/first"}
    assert {path.split("/")[2] for path in found.keys() - ours} == {"second"}
    counts = [run("babeltrace2", each).stdout.count(" app:loop_start:") for each in ("all", packed)]
    assert counts == [9, 3]


@pytest.mark.parametrize("part", [".", CHUNK, SNAPSHOT], ids=["plain", "rotated", "snapshots"])
@pytest.mark.parametrize("buffers", ["pid/lttng-callstack-1-20240501-140307", "uid/0/64-bit"])
def test_a_traces_directories_are_one_input(run, tool, part, buffers):
    """A relay writes its traces with no marks, under HOST/SESSION."""
    top = "relay/host/session-20240501-140307"
    for each in {part.format(number) for number in (0, 1)}:
        write_directory(
            tool.directory / top / each / "ust" / buffers, "lttng_ust_callstack_packs:cpu"
        )
        write_directory(tool.directory / top / each / "ust/pid/app-2-20240501-140307", "app:own")
    write_directory(tool.directory / top / "tracepoints/ust/uid/0/64-bit", "app:own")
    write_directory(tool.directory / top / "kernel", "sched_switch")
    write_directory(tool.directory / "relay/host/other/ust/uid/0/64-bit", GAP, f"app:not_{CALLS}")
    assert chosen(run, "relay") == {top: "callstack", "relay/host/other/ust/uid/0/64-bit": "ctf"}
    inside = tool.directory / top / part.format(0) / "ust" / buffers
    for directory in (inside, *inside.parents):
        if directory.is_relative_to(tool.directory / top):
            assert chosen(run, directory) == {str(directory): "callstack"}
    assert chosen(run, f"{top}/kernel") == {f"{top}/kernel": "ctf"}


def test_the_query_is_silent_about_what_is_not_ours(run, tool):
    (tool.directory / "cut").mkdir()
    (tool.directory / "cut/metadata").write_text(f'event {{ name = "{CALLS}')
    (tool.directory / "loop").mkdir()
    (tool.directory / "loop/ust").symlink_to(".")
    (tool.directory / "pipe").mkdir()
    run("mkfifo", "pipe/metadata")
    query = "babeltrace2", "query", "source.callstack.packed", "babeltrace.support-info", "-p"
    for name in ("cut", "loop", "pipe", "nowhere", "cut/metadata"):
        result = run(*query, f'type="directory", input="{name}"')
        assert (float(result.stdout), result.stderr) == (0, "")


def test_babeltraces_options(run, tool, packed):
    def lines(*options):
        command = "babeltrace2", "--no-delta", "--clock-seconds", packed
        return run(*command, *options).stdout.splitlines()

    def time_of(line):
        return line[1 : line.index("]")]

    everything = lines()
    begin, end = [time_of(line) for line in everything if " app:loop_start:" in line][:2]
    wanted = [line for line in everything if begin <= time_of(line) <= end]
    assert lines("--begin", begin, "--end", end) == wanted and 2 < len(wanted) < len(everything)
    # A time with no date makes babeltrace2 read one event, and then start again.
    assert lines("--clock-gmt", "--end=23:59:59.999999999") == everything
    assert lines("--stream-intersection") == everything
    assert " ust " in lines("--fields=trace:domain")[0]
    counted = run("babeltrace2", packed, "-c", "sink.utils.counter").stdout
    assert f" {len(everything)} Event messages" in counted
    assert [line.partition(", callstack = ")[0] for line in everything] == [
        line.partition(" }, {")[0] for line in lines("--params=callstack=no")
    ]
    earlier = lines(
        "--params=clock-class-offset-s=-2,clock-class-offset-ns=1", "--stream-intersection"
    )
    assert [int(time_of(line).replace(".", "")) + 1_999_999_999 for line in earlier] == [
        int(time_of(line).replace(".", "")) for line in everything
    ]
    run("babeltrace2", packed, "--output-format=ctf", "--output=converted")
    assert count_events(tool.directory / "converted") == (len(everything), 0)
    assert CALLS in run("babeltrace2", "--input-format=ctf", packed).stdout


def test_stream_intersection_starts_where_all_streams_do(run, writer):
    for size, cpu in enumerate([0, 0, 1, 0]):
        writer.malloc(size, 0x10, cpu=cpu)
    output = run(*source(writer.save(overwritten_cpus=[0, 1])), "--stream-intersection").stdout
    assert re.findall(r"size = (\d)", output) == ["2", "3"]


def test_an_installation_in_usr_local_reaches_babeltrace(product, workdir):
    libdir = subprocess.check_output(["pkg-config", "--variable=libdir", "babeltrace2"], text=True)
    searched = workdir / libdir.strip().lstrip("/") / "babeltrace2/plugins"
    searched.mkdir(parents=True)
    shutil.copytree(product.lib / "babeltrace2", workdir / "usr/local/lib/babeltrace2")

    def make(prefix, target="install-data-hook"):
        command = ["make", "-s", "-C", product.build_dir, f"DESTDIR={workdir}", target]
        command += [f"prefix={prefix}", f"libdir={prefix}/lib"]
        return subprocess.check_output(command, text=True, env={"PATH": os.environ["PATH"]})

    assert "BABELTRACE_PLUGIN_PATH=/opt/own/lib/babeltrace2/plugins" in make("/opt/own")
    assert not list(searched.iterdir())
    make("/usr/local")
    command = ["babeltrace2", "--omit-system-plugin-path", f"--plugin-path={searched}"]
    assert "source.callstack.trace" in subprocess.check_output(
        [*command, "list-plugins"], text=True
    )
    make("/usr/local", "uninstall-local")
    assert not list(searched.iterdir())
