# SPDX-License-Identifier: MIT
"""Every command, format and option that reads a trace, beside the plain report of the same trace.

The parts are small, tenfold and targets. doc/performance.md gives the method.
"""

import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.record import TOOL, judged
from support.build import Builder

HERE = Path(__file__).resolve().parent
# A request is about a hundred events, and the usual trace of bench-report has ten million.
REQUESTS = {"small": 10_000, "tenfold": 1_000_000}
TURNS = {"small": 3, "tenfold": 1, "targets": 3}
LEVELS = 12
# Some rows write hundreds of bytes for each event, and so stop after this many requests.
MOST_REQUESTS_WRITTEN = 10_000
SLOWEST_SHOWN = 8
LOST_BLOCKS = 3_000_000
SUPPRESSIONS = 1000

EVENTS = ("-e", "service:*,ros2:*")
# Each trace's options for record, and by how much it has fewer requests, for as many events.
TRACES = {
    "heap": (("--heap", "--cpu", "--waits", "--mmap", "--fds", *EVENTS), 1),
    "scan": (("--reachability",), 1),
    "resident": (("--resident",), 1),
    "calls": (("--functions", "--locks"), 14),
    "realtime": (("--realtime", *EVENTS), 1),
    "ordinary": (("--heap", "--no-compact", *EVENTS), 10),
}
TRACE_OF_MEASURE = {
    "lost": "scan",
    "possibly-lost": "scan",
    "resident": "resident",
    "pinned": "resident",
    "time": "calls",
    "lock-wait": "calls",
    "violations": "realtime",
    "faults": "realtime",
}
REQUEST = "--between request_start request_end"
REPORTS = [
    f"{REQUEST}",
    f"{REQUEST} --each",
    f"{REQUEST} --each --by peak",
    f"{REQUEST} --each --key id",
    f"{REQUEST} --each --label route route path",
    f"{REQUEST} --field route=3",
    f"{REQUEST} --format perfetto",
    "--ros2",
    "--resource request_start request_end --key id --size route",
    "--field size=100",
    "--top 1000",
    "--diff {trace}",
    "--by leaks --fail-above 0",
    "--by leaks --suppressions {suppressions}",
    "--allocator wrapped_malloc",
    "--event malloc",
    "--pid {pid}",
    "--tid {pid}",
    "--tid service",
    "--begin 10ms",
    "--end 10ms",
    "--focus descend",
    "--ignore descend",
    "--heap fd",
    "--all",
    "--depth 3",
    "--full-names",
    "--sysroot /",
    "--symbols {program}",
    "--output {output}",
]
WRITING_EACH_EVENT = ["report --format ctf --output {output}", "view", "view --json"]
OTHER_COMMANDS = [
    "view --event request_start --field id=7",
    "pack --output {output}",
    "doctor",
    "top",
]


def help_of(command):
    return subprocess.check_output([TOOL, command, "--help"], text=True)


def choices_of(option):
    """From the help, so that a new measure, grouping or format gets its row by itself."""
    return re.split(", | or ", re.search(rf"{option} [A-Z]+ +(.*)", help_of("report"))[1])


def list_questions():
    """Each question is the name of a trace, and a command without that trace."""
    reports = [*REPORTS, *(f"--group-by {each}" for each in choices_of("--group-by"))]
    reports += [
        f"--format {each} --output {{output}}" for each in choices_of("--format") if each != "ctf"
    ]
    questions = [("heap", f"report {each}".replace(":NAME", ":size")) for each in reports]
    for measure in choices_of("--by"):
        stretches = f" {REQUEST}" if measure == "duration" else ""
        questions.append(
            (TRACE_OF_MEASURE.get(measure, "heap"), f"report --by {measure}{stretches}")
        )
    questions += [("heap", each) for each in WRITING_EACH_EVENT + OTHER_COMMANDS]
    questions += [("ordinary", "report --field size=100"), ("calls", "report --format folded")]
    asked = {word for _, command in questions for word in command.split()}
    for command in "report", "view", "pack":
        missing = set(re.findall(r"^ +(?:-\w, )?(--[a-z0-9-]+)", help_of(command), re.M)) - asked
        assert missing == {"--help"}, f"no row times {command} {missing}"
    return questions


def start_top(command):
    """top reads the trace before it looks for a key, so a waiting q ends it after one screen."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL, env=env
    )
    os.close(theirs)
    os.read(ours, 1)
    os.write(ours, b"q")
    return process, ours


def run_once(command, directory):
    """Returns the wall time and the CPU time."""
    output, log = directory / "output", directory / "log"
    shutil.rmtree(output) if output.is_dir() else output.unlink(missing_ok=True)
    start, terminal = time.perf_counter(), None
    if command[1] == "top":
        process, terminal = start_top(command)
    else:
        with log.open("w") as errors:
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    elapsed = time.perf_counter() - start
    if terminal is not None:
        os.close(terminal)
    may_fail = "--fail-above" in command or command[1] == "doctor"
    assert process.returncode in (0, may_fail), f"{command}: {log.read_text()}"
    return elapsed, usage.ru_utime + usage.ru_stime


def best_of(commands, directory, turns):
    """The commands take turns. Each gets its lowest wall time and its lowest CPU time."""
    runs = [[run_once(command, directory) for command in commands] for _ in range(turns)]
    return [tuple(map(min, zip(*times))) for times in zip(*runs)]


def recording_command(trace, options, *command):
    return [TOOL, "record", "--max-size=8G", "-o", trace, *options, "--", *map(str, command)]


def record(trace, options, *command):
    shutil.rmtree(trace, ignore_errors=True)
    result = subprocess.run(
        recording_command(trace, options, *command), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return trace


def build_service(directory, *flags):
    return Builder(directory / "apps")(
        HERE / "service.c", flags=("-O2", *flags), libs=("-llttng-ust",)
    )


def write_suppressions(directory):
    """Patterns of the usual shapes, none of which matches, so that each is tried on every frame."""
    shapes = (
        "leak:function_{}",
        "leak:^llvm::Class{}::",
        "leak:lib*number{}.so",
        "leak:dir{}/*.cpp$",
    )
    path = directory / "suppressions"
    path.write_text("".join(shapes[i % len(shapes)].format(i) + "\n" for i in range(SUPPRESSIONS)))
    return path


def describe_trace(trace):
    """Its process, and the options that select the requests that are written event by event."""
    command = [
        TOOL,
        "view",
        trace,
        "--event=request_start",
        f"--field=id={MOST_REQUESTS_WRITTEN - 1}",
    ]
    end, pid = re.match(r"(\S+) \w*\[(\d+)", subprocess.check_output(command, text=True)).groups()
    return pid, ["--end", end]


def time_questions(size, directory):
    program, instrumented = build_service(directory), build_service(
        directory, "-finstrument-functions"
    )
    traces = {
        name: record(
            directory / name,
            options,
            instrumented if name == "calls" else program,
            REQUESTS[size] // fewer,
            LEVELS,
        )
        for name, (options, fewer) in TRACES.items()
    }
    pid, first_requests = describe_trace(traces["heap"])
    values = {"pid": pid, "program": program, "output": directory / "output"}
    values["suppressions"] = write_suppressions(directory)
    plain = best_of(
        [[TOOL, "report", trace] for trace in traces.values()], directory, TURNS["small"]
    )
    plain, rows = dict(zip(traces, plain)), []
    print(f"\nThe {size} traces:\n{'wall':>9}{'CPU':>9}{'CPU ratio':>11}  {'trace':10}command")
    for name, question in [*((name, "report") for name in traces), *list_questions()]:
        command, *options = (
            word.format(trace=traces[name], **values) for word in shlex.split(question)
        )
        options += first_requests if size != "small" and question in WRITING_EACH_EVENT else []
        ((wall, processor),) = best_of(
            [[TOOL, command, traces[name], *options]], directory, TURNS[size]
        )
        ratio = processor / plain[name][1]
        rows.append((ratio, f"{wall:7.2f} s{processor:7.2f} s{ratio:11.1f}  {name:10}{question}"))
        print(rows[-1][1], flush=True)
    print(
        "\nThe slowest:", *(row for _, row in sorted(rows, reverse=True)[:SLOWEST_SHOWN]), sep="\n"
    )
    for trace in traces.values():
        shutil.rmtree(trace)


def compare(title, commands, directory, most):
    """The first command's CPU time over the second's."""
    (_, ours), (_, other) = best_of(commands, directory, TURNS["targets"])
    print(f"{title}: {ours:.2f} s / {other:.2f} s = {judged(ours / other, most)}", flush=True)


def time_suppressions(directory):
    source = HERE / "templates.cpp"
    trace = record(
        directory / "clang", ["--heap"], "clang++", "-O2", "-S", "-o", os.devnull, source
    )
    report = [TOOL, "report", trace, "--by=leaks"]
    suppressed = [*report, "--suppressions", write_suppressions(directory)]
    compare(f"{SUPPRESSIONS} suppressions on clang / none", [suppressed, report], directory, 1.5)


def time_pprof(directory):
    """A request has 48 allocations, and under 20 levels each has a stack of its own."""
    program, output = build_service(directory), directory / "output"
    many, few = (
        record(directory / f"stacks{count}", ["--heap"], program, count // 48, 20)
        for count in (10**6, 10**5)
    )
    of_many, of_few = (
        [TOOL, "report", trace, "--format=pprof", "-o", output] for trace in (many, few)
    )
    compare(
        "pprof of a million stacks / the plain report",
        [of_many, [TOOL, "report", many]],
        directory,
        1.5,
    )
    compare("pprof of a million stacks / of a tenth of them", [of_many, of_few], directory, 10)


def time_reachability(directory):
    program = Builder(directory / "apps")(HERE / "lost_blocks.c")
    ways = [("--reachability", way) for way in ("--compact", "--no-compact")]
    title = f"{LOST_BLOCKS:,} lost blocks, packed / ordinary"
    recordings = [
        recording_command(directory / "output", way, program, LOST_BLOCKS) for way in ways
    ]
    (packed, _), (ordinary, _) = best_of(recordings, directory, TURNS["targets"])
    verdict = judged(packed / ordinary, 1)
    print(f"{title}, wall time of record: {packed:.2f} s / {ordinary:.2f} s = {verdict}")
    traces = [record(directory / way[1], way, program, LOST_BLOCKS) for way in ways]
    compare(
        f"{title}, report", [[TOOL, "report", trace, "--by=lost"] for trace in traces], directory, 1
    )


def main(directory, parts):
    os.environ.update(XDG_STATE_HOME=str(directory), DEBUGINFOD_URLS="")
    for size in REQUESTS:
        if size in parts:
            time_questions(size, directory)
    if "targets" in parts:
        print("\nCPU times, unless a row says otherwise:")
        time_suppressions(directory)
        time_pprof(directory)
        time_reachability(directory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cs-bench-") as scratch:
        main(Path(scratch), [part for part in sys.argv[1:] if part in TURNS] or list(TURNS))
