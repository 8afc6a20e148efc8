"""Checks that the folders of src/ depend one way, and that each outside library has its folder.

Usage: check_layers.py SRC
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include common/, the folders of its own part that are listed here, and all that those
# may include. inproc/ and tool/ never include each other.
BUILDS_ON = {
    "common": {
        "base": "",
        "format": "base",
        "recording": "format",
    },
    "inproc": {
        "support": "",
        "arch": "support",
        "cfi": "arch",
        "arm": "cfi",
        "modules": "arm",
        "unwind": "modules",
        "cache": "unwind",
        "names": "unwind",
        "capture": "cache",
        "provider": "capture names",
        "rebind": "support",
        "link": "support",
        "output": "link",
        "ust": "output provider rebind",
        "scan": "ust",
        "process": "scan",
        "heap": "scan",
        "preload": "heap process",
        "pool": "heap",
        "tracepoints": "heap",
    },
    "tool": {
        "util": "",
        "system": "util",
        "model": "system",
        "files": "model",
        "metadata": "files",
        "decode": "metadata",
        "ctf": "decode",
        "trace": "ctf",
        "symbol": "model",
        "naming": "symbol trace",
        "select": "model",
        "analysis": "select",
        "caveats": "analysis",
        "output": "caveats",
        "top": "output trace",
        "plan": "system",
        "daemon": "plan",
        "coverage": "plan model",
        "record": "daemon trace coverage",
        "doctor": "record naming caveats",
        "plugin": "naming output",
        "cli": "doctor top",
    },
}

# The packer is one folder. It shares the clock with the recorder, and containers with the tool.
PACKER_BUILDS_ON = "inproc/support tool/util"

LIBRARY_FOLDERS = {
    r"lttng/ust-callstack\.h": (
        "inproc/capture inproc/process inproc/provider inproc/scan inproc/tracepoints"
    ),
    r"lttng/ust-version\.h": "inproc/provider inproc/process",
    r"lttng/(tracepoint|ust-|urcu/).*": "inproc/provider inproc/tracepoints packer",
    r"lttng/.*": "tool/daemon tool/record",
    r"libxml/.*": "tool/daemon",
    r"babeltrace2/.*": "tool/ctf tool/plugin",
    r"elfutils/.*|(dwarf|gelf|libdeflate|libelf|lzma)\.h|libiberty/.*": "tool/symbol",
    r"zstd\.h": "tool/symbol tool/files tool/trace packer",
    r"archive(_entry)?\.h": "tool/files",
    r"json-c/.*": "tool/metadata tool/files tool/symbol",
    r"zlib\.h": "tool/output",
    r"curses\.h": "tool/top",
    r"xxhash\.h|unicode/.*": "tool/util",
    r"libunwind\.h": "inproc/unwind",
}

SYSTEM_HEADERS = re.compile(
    r"""(sys|linux|arpa|netinet|gnu)/.* | (
        alloca|assert|byteswap|cpuid|ctype|dirent|dlfcn|elf|endian|errno|fcntl|float|fnmatch|fts|ftw
        |getopt|glob|grp|iconv|\w*intrin|inttypes|langinfo|libgen|limits|link|locale|malloc|math
        |mntent|netdb|paths|poll|pthread|pty|pwd|regex|sched|search|semaphore|setjmp|signal|spawn
        |std\w+|strings?|termios|threads|time|ucontext|unistd|unwind|wchar|wctype
    )\.h""",
    re.VERBOSE,
)
TYPE = re.compile(r"^(?:struct|enum|union) (\w+) \{", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*(?:<(?P<outside>.+?)>|"(?P<own>.+?)")')


def allowed_folders() -> dict[str, set[str]]:
    """Raises CycleError if the table itself goes round."""
    allowed: dict[str, set[str]] = {}
    for part, folders in BUILDS_ON.items():
        common = {folder for folder in allowed if folder.startswith("common/")}
        graph = {name: uses.split() for name, uses in folders.items()}
        for name in graphlib.TopologicalSorter(graph).static_order():
            below = [allowed[f"{part}/{used}"] for used in graph[name]]
            allowed[f"{part}/{name}"] = common.union({f"{part}/{name}"}, *below)
    allowed["packer"] = {"packer"}.union(*(allowed[used] for used in PACKER_BUILDS_ON.split()))
    return allowed


MAY_INCLUDE = allowed_folders()


def folder_of(path: str) -> str:
    return "/".join(Path(path).parent.parts[:2])


def fault_of_own_header(folder: str, header: str) -> str:
    if folder_of(header) in MAY_INCLUDE[folder]:
        return ""
    return f"{folder}/ may not include {header}"


def fault_of_outside_header(folder: str, header: str) -> str:
    if SYSTEM_HEADERS.fullmatch(header):
        return ""
    for pattern, folders in LIBRARY_FOLDERS.items():
        if re.fullmatch(pattern, header):
            is_at_home = folder in folders.split()
            return "" if is_at_home else f"<{header}> is for {folders.replace(' ', ' and ')} only"
    return f"<{header}> is from no library that {Path(__file__).name} knows"


def faults_of_file(path: Path, folder: str) -> Iterator[str]:
    if folder not in MAY_INCLUDE:
        yield f"{path}: {folder}/ has no place in {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text().splitlines(), 1):
        include = INCLUDE.match(line)
        if not include:
            continue
        if include["own"]:
            fault = fault_of_own_header(folder, include["own"])
        else:
            fault = fault_of_outside_header(folder, include["outside"])
        if fault:
            yield f"{path}:{number}: {fault}"


def shared_names(paths: list[Path]) -> Iterator[str]:
    """One name for one thing, so that a search or a debugger finds the one that was meant."""
    first: dict[str, Path] = {}
    for path in paths:
        for name in [path.name, *TYPE.findall(path.read_text())]:
            if first.setdefault(name, path) != path:
                yield f"{path}: the name {name} is taken by {first[name]}"


def main(source: Path) -> int:
    paths = sorted(source.rglob("*.[ch]"))
    faults = [] if paths else [f"{source}: no sources"]
    for path in paths:
        faults += faults_of_file(path, folder_of(str(path.relative_to(source))))
    faults += shared_names(paths)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
