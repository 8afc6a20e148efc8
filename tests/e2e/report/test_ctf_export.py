# SPDX-License-Identifier: MIT
"""report --format ctf, as babeltrace2 reads it, and as report reads it back."""

import re
import shutil
import signal
import subprocess
from collections import Counter, defaultdict

import pytest

from support.kept_traces import unpack_kept
from support.realtime import LOOP, ONE_OF_EACH, build_cycles

LINE = re.compile(r"\[(\d+)\] (?:\(\S+\) )?(?:\S+ )?(\S+): (.*)")
FIELD = re.compile(r'(\w+) = ("(?:[^"\\]|\\.)*"|0x\w+|-?\d+)')
LIBC_EVENTS = ("malloc", "free", "calloc", "realloc", "memalign", "posix_memalign")
CPU_SAMPLE = {"name": "lttng_ust_callstack_time:sample", "weight": 1000, "source": 1}


def export(tool, trace, *options):
    directory = tool.directory / f"export{len(list(tool.directory.glob('export*')))}"
    tool.run("report", trace, "--format=ctf", "-o", f"{directory}/", *options)
    return directory


def read_with_babeltrace(directory):
    """Only babeltrace2's own CTF source takes part. Each event is its time, name and fields."""
    command = ["babeltrace2", "--input-format=ctf", "--clock-cycles", directory / "ust"]
    lines = subprocess.check_output(command, errors="replace").split("\n")[:-1]
    return [
        (int(time), name, {key: read_value(value) for key, value in FIELD.findall(rest)})
        for time, name, rest in (LINE.fullmatch(line).groups() for line in lines)
    ]


def read_value(text):
    return text.strip('"') if text[0] == '"' else int(text, 0)


def heap_over_time(events):
    """The live bytes after each of the six events that Trace Compass's memory view reads."""
    blocks, sizes = {}, []
    for _, name, fields in events:
        call = name.removeprefix("lttng_ust_libc:")
        address = fields.get("out_ptr", fields.get("ptr"))
        if call in LIBC_EVENTS and (address or not fields.get("size")):
            blocks.pop(address if call == "free" else fields.get("in_ptr"), None)
            if call != "free" and address:
                blocks[address] = fields["size"] * fields.get("nmemb", 1)
            sizes.append(sum(blocks.values()))
    return sizes


def flame_chart(directory):
    """Each call as its row, its path of names, its start and its end. Every call must end."""
    lines = (directory / "names.txt").read_text().splitlines()
    names = {int(line[:16], 16): line.removeprefix(f"{line[:16]} T ") for line in lines}
    stacks, calls = defaultdict(list), []
    for time, name, fields in read_with_babeltrace(directory):
        row = fields["procname"], fields["vtid"]
        if name.endswith(":func_entry"):
            stacks[row].append((fields["addr"], time))
        elif name.endswith(":func_exit"):
            path = ";".join(names[address] for address, _ in stacks[row])
            calls.append((row, path, stacks[row].pop()[1], time))
    assert not any(stacks.values())
    return calls


def answer(tool, trace, *options):
    """The tool's own reader must accept an export, since libbabeltrace2 is ten times slower."""
    report = tool.report(trace, *options, env={"LTTNG_CALLSTACK_READER": "direct"})
    return {key: report[key] for key in ("totals", "stacks", "sure", "warnings")}


@pytest.fixture(scope="module")
def heap_export(shared_tool, heap_trace):
    return export(shared_tool, heap_trace)


def test_it_has_what_the_memory_view_needs(tool, heap_trace, heap_export):
    metadata = (heap_export / "ust/metadata").read_text()
    for entry in ('domain = "ust"', 'tracer_name = "lttng-ust"', "tracer_major = 2", " _vtid;"):
        assert entry in metadata
    assert metadata.startswith("/* CTF 1.8") and "trace_creation_datetime" in metadata
    events = read_with_babeltrace(heap_export)
    assert max(heap_over_time(events)) == tool.report(heap_trace, "--all")["totals"]["peak"]
    assert not any(name.startswith("lttng_ust_callstack_libc") for _, name, _ in events)


def test_all_six_libc_events_are_declared_though_few_occur(tool, loop_trace):
    directory = export(tool, loop_trace)
    declared = re.findall(r'"lttng_ust_libc:(\w+)"', (directory / "ust/metadata").read_text())
    assert set(declared) == set(LIBC_EVENTS)
    events = read_with_babeltrace(directory)
    assert "lttng_ust_libc:posix_memalign" not in {name for _, name, _ in events}
    starts = [(time, fields) for time, name, fields in events if name == "app:loop_start"]
    viewed = tool.view(loop_trace, "-e", "loop_start")
    assert [(time, fields["turn"]) for time, fields in starts] == [
        (event["time_ns"], event["fields"]["turn"]) for event in viewed
    ]
    assert all(re.match(r"(.* < )?main at \S*loop\.c:\d+", f["named_stack"]) for _, f in starts)


@pytest.mark.parametrize("measure", ["leaks", "peak"])
def test_report_reads_it_back_with_its_stacks(tool, heap_trace, heap_export, measure):
    expected = answer(tool, heap_trace, "--by", measure)
    assert answer(tool, heap_export, "--by", measure) == expected and expected["stacks"]


def test_it_keeps_its_names_where_the_binary_is_gone(tool, build, workdir):
    program = shutil.copy(build("report/heap_cases.c"), workdir / "gone")
    trace = tool.record(program, options=["--reachability", "--mmap", "--fds"])
    expected = answer(tool, trace, "--by=lost")
    directory = export(tool, trace)
    program.unlink()
    assert answer(tool, directory, "--by=lost") == expected and expected["stacks"]
    library = {"LTTNG_CALLSTACK_READER": "babeltrace2"}
    assert tool.report(directory, "--by=lost", env=library)["stacks"] == expected["stacks"]
    assert "no stack" not in tool.run("doctor", directory, status=None).stdout


def test_a_selection_keeps_the_releases_of_its_blocks_and_is_never_sure(tool, writer):
    writer.malloc(10, 0x10, "chosen main")
    writer.malloc(200, 0x20, "other main")
    writer.malloc(30, 0x30, "chosen main")
    writer.malloc(4, 0x40, "chosen main")
    writer.free(0x10)
    writer.free(0x20)
    writer.realloc(0x30, 500, 0x50, "other main")
    directory = export(tool, writer.save(), "--focus=chosen")
    assert heap_over_time(read_with_babeltrace(directory)) == [10, 40, 44, 34, 4]
    report = tool.report(directory, "--by=leaks")
    assert report["value"] == 4 and not report["sure"]
    assert any("selected with --focus chosen" in each["message"] for each in report["warnings"])


def test_what_the_recording_lacked_is_still_lacking(tool, writer):
    writer.malloc(10, 0x10)
    trace = writer.save(lost_events=7)
    (trace / ".incomplete").write_text("the disk was full\tMake room.\n")
    expected = tool.report(trace, "--by=leaks")["warnings"]
    assert tool.report(export(tool, trace), "--by=leaks")["warnings"] == expected
    assert {"lost-events", "incomplete"} <= {warning["code"] for warning in expected}


def test_samples_and_waits_are_the_calls_of_a_flame_chart(tool, writer):
    writer.event("app:start", time=0)
    for time, stack in (1000, "parse main"), (2010, "parse main"), (3010, "emit main"):
        writer.event(**CPU_SAMPLE, stack=f"<signal> {stack}", time=time)
    writer.event(**CPU_SAMPLE, stack="<signal> work", tid=101, time=3500)
    wait = {"call": "read", "object": 3, "duration": 5000}
    writer.event("lttng_ust_callstack_time:wait", "fetch main", time=8100, **wait)
    trace = writer.save()
    directory = export(tool, trace)
    calls = flame_chart(directory)
    origin = min(start for _, _, start, _ in calls)
    assert {(row[1], path, start - origin, end - origin) for row, path, start, end in calls} == {
        (100, "main", 0, 8100),
        (100, "main;parse", 0, 2010),
        (100, "main;emit", 2010, 3010),
        (100, "main;fetch", 3100, 8100),
        (100, "main;fetch;[read]", 3100, 8100),
        (101, "work", 2500, 3500),
    }
    assert answer(tool, directory, "--by=cpu") == answer(tool, trace, "--by=cpu")


def test_a_real_recording_of_time_is_drawn_and_read_back(tool, spending):
    trace = tool.record(spending, "waits", options=["--cpu", "--waits", "--frequency=10000"])
    directory = export(tool, trace)
    for measure in "cpu", "wait":
        assert answer(tool, directory, "--by", measure) == answer(tool, trace, "--by", measure)
    waits = [end - start for _, path, start, end in flame_chart(directory) if path.endswith("]")]
    viewed = tool.view(trace, "--event=wait")
    assert viewed and not Counter(event["fields"]["duration"] for event in viewed) - Counter(waits)


def test_recorded_calls_are_named_and_keep_a_row_of_their_own(tool, waits_trace):
    calls = flame_chart(export(tool, waits_trace))
    assert [path for _, path, _, _ in calls].count("main;outer;inner") == 2
    rows = {row[0] for row, path, _, _ in calls if path.endswith("[lock wait]")}
    assert rows and all(row.endswith(" (samples and waits)") for row in rows)


def test_growth_is_measured_up_to_the_end_of_the_recording(tool, build):
    program = build("report/serving.c", libs=("-ldl",))
    trace = tool.record(program, 1500, options=["--sample=16K"], status=128 + signal.SIGKILL)
    expected = answer(tool, trace, "--by=growth")
    assert answer(tool, export(tool, trace), "--by=growth") == expected and expected["stacks"]


def test_the_pages_of_the_resident_size_are_read_back(tool, build):
    program = build("report/serving.c", libs=("-ldl",))
    trace = tool.record(program, 700, options=["--resident"], status=128 + signal.SIGKILL)
    expected = answer(tool, trace, "--by=resident")
    assert answer(tool, export(tool, trace), "--by=resident") == expected and expected["stacks"]


def test_violations_and_faults_are_read_back(tool, build):
    trace = tool.record(build_cycles(build), *ONE_OF_EACH, options=["--realtime"])
    expected = answer(tool, trace, "--by=violations", *LOOP)
    assert answer(tool, export(tool, trace), "--by=violations", *LOOP) == expected
    assert expected["stacks"]


def test_odd_names_stay_text(tool, odd_trace):
    directory = export(tool, odd_trace)
    assert tool.folded(directory, "bytes") == tool.folded(odd_trace, "bytes")
    exported, recorded = (tool.view(trace, "--event=note") for trace in (directory, odd_trace))
    assert [event["fields"] for event in exported] == [event["fields"] for event in recorded]


def test_a_trace_in_ctf_2_gets_a_cure_that_works(tool, workdir):
    trace = unpack_kept("ctf2", workdir) / "user"
    advice = tool.run("doctor", trace, status=None).stdout
    assert "Trace Compass" in advice and "--format ctf" in advice
    directory = export(tool, trace)
    assert len(read_with_babeltrace(directory)) == tool.report(trace)["trace"]["events"]
    for cured in directory, trace.with_name("ctf18"):
        assert "Trace Compass" not in tool.run("doctor", cured, status=None).stdout


def test_it_needs_a_new_directory_and_is_as_private_as_the_trace(tool, odd_trace):
    refusal = tool.run("report", odd_trace, "--format=ctf", status=2).stderr
    assert "-o DIRECTORY" in refusal
    for taken in odd_trace, odd_trace / "metadata":
        refusal = tool.run("report", odd_trace, "--format=ctf", "-o", taken, status=2).stderr
        assert "not an empty directory" in refusal
    odd_trace.chmod(0o700)
    directory = export(tool, odd_trace)
    assert not any(path.stat().st_mode & 0o77 for path in [directory, *directory.rglob("*")])


def test_a_file_that_cannot_grow_is_explained_and_leaves_no_trace(tool, writer):
    for number in range(1, 5000):
        writer.malloc(10, number * 16)
    script = 'trap "" XFSZ; ulimit -f 100; exec "$0" report "$1" --format=ctf -o small'
    command = ["sh", "-c", script, tool.path, writer.save()]
    result = subprocess.run(command, cwd=tool.directory, capture_output=True, text=True)
    assert result.returncode == 2 and "Check that the disk has room" in result.stderr
    assert not list((tool.directory / "small").iterdir())
