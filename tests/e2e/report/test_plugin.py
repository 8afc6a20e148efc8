"""source.callstack.trace, through babeltrace2 and its Python bindings."""

import json
import subprocess

import pytest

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
            "fields": plain(event.payload_field), **plain(event.common_context_field)}))
"""


@pytest.fixture
def run(product, tool):
    def run_with_plugin(*command, status=0):
        env = {**tool.env, "BABELTRACE_PLUGIN_PATH": str(product.lib / "babeltrace2/plugins")}
        options = {"cwd": tool.folder, "env": env, "capture_output": True, "errors": "replace"}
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


@pytest.mark.parametrize("options", [[], ["--compact"]], ids=["ids", "compact"])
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


def test_the_fields_are_those_of_source_ctf_fs(run, loop_trace):
    def fields(events):
        return sorted(
            json.dumps(
                [e["time_ns"], e["event"], {k: v for k, v in e["fields"].items() if k[0] != "_"}]
            )
            for e in events
        )

    (folder,) = {path.parent for path in loop_trace.rglob("metadata")}
    assert fields(read(run, loop_trace)) == fields(read(run, folder, component=("ctf", "fs")))


def test_sink_ctf_fs_keeps_the_names(run, tool, heap_trace):
    run(*source(heap_trace), "--output-format=ctf", "--output=converted")
    assert count_events(tool.folder / "converted") == count_events(heap_trace)
    assert 'function = "leak_three"' in run("babeltrace2", "converted").stdout


def test_several_inputs_and_a_pack(run, tool, heap_trace, loop_trace):
    tool.run("pack", loop_trace, "-o", "one")
    lines = run(*source(heap_trace, "one")).stdout.splitlines()
    assert len(lines) == count_events(heap_trace)[0] + count_events(loop_trace)[0]


def test_a_reader_that_stops_early(run, loop_trace):
    script = "import bt2, sys; spec = bt2.ComponentSpec.from_named_plugin_and_component_class("
    script += "'callstack', 'trace', {'inputs': sys.argv[1:]}); "
    script += "messages = bt2.TraceCollectionMessageIterator(spec); next(messages); del messages"
    assert not run("/usr/bin/python3", "-c", script, loop_trace).stderr


def test_losses_are_said(run, writer):
    writer.malloc(1, 0x10)
    writer.free(0x10)
    result = run(*source(writer.save(lost_events=5)))
    assert "5 events" in result.stderr and 'code = "lost-events"' in result.stdout


def test_bad_input(run):
    assert "cannot read the trace" in run(*source("nowhere"), status=1).stderr
    for parameters in ("inputs=3", "inputs=[1]", 'inputs=["a"], other=1'):
        assert "Give inputs=" in run(*source()[:-1], parameters, status=1).stderr


def test_generated_code_has_its_names(run, writer):
    writer.malloc(1, 0x10, "0x5011")
    trace = writer.save()
    (trace / ".perf-100.map").write_text("5000 20 generated\n")
    assert [frame["function"] for frame in read(run, trace)[-1]["callstack"]] == ["generated"]
