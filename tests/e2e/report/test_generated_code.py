# SPDX-License-Identifier: MIT
"""Names from perf's map files."""

from pathlib import Path

SCRIPT = """
function crunchNumbers(n) { let x = 0; for (let i = 0; i < n; i++) x = (x * 31 + i) | 0; return x; }
while (process.cpuUsage().user < 500000) crunchNumbers(1e6);
"""


def test_nodes_functions_are_named_once_its_map_is_gone_and_in_a_pack(tool):
    trace = tool.record("node", "--perf-basic-prof", "-e", SCRIPT, options=["--cpu"])
    (kept,) = trace.glob(".perf-*.map")
    Path("/tmp", kept.name[1:]).unlink()
    tool.run("pack", trace, "-o", "node.tar.zst")
    for each in (trace, "node.tar.zst"):
        names = [entry["function"] for entry in tool.report(each)["functions"]]
        assert any("crunchNumbers" in name for name in names[:3])


def test_each_process_has_its_own_map_in_which_the_last_line_counts(tool, writer):
    for pid in (100, 200, 300):
        writer.malloc(pid, 0x10, "0x5011 0x6001", pid=pid, tid=pid)
    trace = Path(writer.save())
    (trace / ".perf-100.map").write_text(
        "5010 8 old\nnonsense\n\n5000 ffffffffffffffff wraps\n0x5000 0x20 new one\n6000 8 cut sho"
    )
    (trace / ".perf-200.map").write_bytes(b"5000 11 \x1b[31mred\xff\n5011 1 next\n6000 1 outer\n")
    stacks = {size: stack for stack, size in tool.folded(trace, "bytes").items()}
    assert stacks[100] == "0x6001;new one" and stacks[300] == "0x6001;0x5011"
    assert stacks[200].startswith("outer;") and "red" in stacks[200]
    assert "\x1b" not in tool.run("report", trace).stdout
