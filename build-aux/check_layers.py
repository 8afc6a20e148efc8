# SPDX-License-Identifier: MIT
"""Checks the layout of src/.

Its directories must be few and depend one way. Each outside library is used from its own
directories, no two files or types share a name, and each file names its licence.

Usage: check_layers.py SRC
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A directory may include the directories that are listed for it, and all that those may include.
# A directory that is not listed belongs to its nearest listed parent.
BUILDS_ON = {
    "common/base": "",
    "common/system": "common/base",
    "common/format": "common/system",
    # The provider is a project by itself: common/, stack/ and provider/ need nothing below.
    "stack/arch": "common/format",
    "stack/cfi": "stack/arch",
    "stack/arm": "stack/cfi",
    "stack/modules": "stack/arm",
    "stack/unwind": "stack/modules",
    "stack/cache": "stack/unwind",
    "stack/names": "stack/unwind",
    "stack/capture": "stack/cache",
    "provider": "stack/capture stack/names",
    # The recorder and the tool share protocol/, and never include each other.
    "protocol/events": "common/format",
    "protocol/control": "protocol/events",
    "recorder/rebind": "stack/modules",
    "recorder/link": "protocol/control",
    "recorder/output": "recorder/link",
    "recorder/ust": "recorder/output recorder/rebind provider",
    "recorder/scan": "recorder/ust",
    "recorder/hooks/heap": "recorder/scan",
    "recorder/hooks/time": "recorder/scan",
    "recorder/hooks/seccomp": "recorder/hooks/time",
    "recorder/hooks/descriptors": "recorder/hooks/seccomp",
    "recorder/hooks/process": "recorder/hooks/descriptors",
    "recorder/preload": "recorder/hooks/heap recorder/hooks/process",
    "recorder/pool": "recorder/hooks/heap",
    "recorder/tracepoints": "recorder/hooks/heap",
    "tool/base/util": "protocol/control",
    "tool/base/system": "tool/base/util",
    "tool/model": "tool/base/system",
    "tool/symbol": "tool/model",
    "tool/read/files": "tool/model",
    "tool/read/metadata": "tool/read/files",
    "tool/read/decode": "tool/read/metadata",
    "tool/read/ctf": "tool/read/decode",
    "tool/read/trace": "tool/read/ctf",
    "tool/read/naming": "tool/read/trace tool/symbol",
    "tool/analyse/select": "tool/model",
    "tool/analyse/core": "tool/analyse/select",
    "tool/analyse/heap": "tool/analyse/core",
    "tool/analyse/memory": "tool/analyse/heap",
    "tool/analyse/resident": "tool/analyse/heap",
    "tool/analyse/time": "tool/analyse/core",
    "tool/analyse/rank": "tool/analyse/core",
    "tool/analyse/caveats": "tool/analyse/core",
    "tool/show/formats": (
        "tool/analyse/caveats tool/analyse/rank tool/analyse/memory tool/analyse/time "
        "tool/analyse/resident"
    ),
    "tool/show/page": "tool/show/formats",
    "tool/show/top": "tool/show/formats tool/read/trace",
    "tool/show/plugin": "tool/show/formats tool/read/naming",
    "tool/show/export": "tool/show/plugin",
    "tool/record/packer": "tool/base/util",
    "tool/record/plan": "tool/base/system",
    "tool/record/daemon": "tool/record/plan",
    "tool/record/coverage": "tool/record/plan tool/model",
    "tool/record": "tool/record/daemon tool/record/coverage tool/read/trace tool/symbol",
    "tool/doctor": "tool/record tool/read/naming tool/analyse/caveats",
    "tool/cli": "tool/doctor tool/show/page tool/show/top",
}

# For a listing that fits at a glance.
MOST_SIBLING_DIRECTORIES = 9
LICENCE_LINE = "SPDX-License-Identifier: MIT"

LIBRARY_DIRECTORIES = {
    r"lttng/ust-callstack\.h": (
        "stack/capture provider recorder/hooks/process recorder/hooks/time recorder/scan "
        "recorder/tracepoints"
    ),
    r"lttng/ust-version\.h": "provider recorder/hooks/process recorder/hooks/time",
    r"lttng/(tracepoint|ust-|urcu/).*": "provider recorder/tracepoints tool/record/packer",
    r"lttng/.*": "tool/record/daemon tool/record",
    r"libxml/.*": "tool/record/daemon",
    r"babeltrace2/.*": "tool/read/ctf tool/show/plugin tool/show/export",
    r"elfutils/.*|(dwarf|gelf|libdeflate|libelf|lzma)\.h|libiberty/.*": "tool/symbol",
    r"zstd\.h": "tool/symbol tool/read/files tool/read/trace tool/record/packer",
    r"archive(_entry)?\.h": "tool/read/files",
    r"json-c/.*": "tool/read/metadata tool/read/files tool/symbol",
    r"zlib\.h": "tool/show/formats tool/show/page",
    r"curses\.h": "tool/show/top",
    r"xxhash\.h|unicode/.*": "tool/base/util",
    r"libunwind\.h": "stack/unwind",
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


def allowed_directories() -> dict[str, set[str]]:
    """Raises CycleError if the table itself goes round."""
    allowed: dict[str, set[str]] = {}
    graph = {directory: uses.split() for directory, uses in BUILDS_ON.items()}
    for directory in graphlib.TopologicalSorter(graph).static_order():
        allowed[directory] = {directory}.union(*(allowed[used] for used in graph[directory]))
    return allowed


MAY_INCLUDE = allowed_directories()


def directory_of(path: str) -> str:
    listed = (str(directory) for directory in Path(path).parents if str(directory) in BUILDS_ON)
    return next(listed, str(Path(path).parent))


def fault_of_own_header(directory: str, header: str) -> str:
    if directory_of(header) in MAY_INCLUDE[directory]:
        return ""
    return f"{directory}/ may not include {header}"


def fault_of_outside_header(directory: str, header: str) -> str:
    if SYSTEM_HEADERS.fullmatch(header):
        return ""
    for pattern, directories in LIBRARY_DIRECTORIES.items():
        if re.fullmatch(pattern, header):
            is_at_home = directory in directories.split()
            return (
                "" if is_at_home else f"<{header}> is for {directories.replace(' ', ' and ')} only"
            )
    return f"<{header}> is from no library that {Path(__file__).name} knows"


def fault_of_exit(directory: str, path: Path, line: str) -> str:
    may_exit = directory == "tool/cli" or path.stem in ("message", "memory")
    if "message_fatal(" in line and not may_exit:
        return "only tool/cli may end the program. Return message_failure(...) instead."
    return ""


def faults_of_file(path: Path, directory: str) -> Iterator[str]:
    if directory not in MAY_INCLUDE:
        yield f"{path}: {directory}/ has no place in {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text().splitlines(), 1):
        include = INCLUDE.match(line)
        if not include:
            fault = fault_of_exit(directory, path, line)
        elif include["own"]:
            fault = fault_of_own_header(directory, include["own"])
        else:
            fault = fault_of_outside_header(directory, include["outside"])
        if fault:
            yield f"{path}:{number}: {fault}"


def shared_names(paths: list[Path]) -> Iterator[str]:
    """One name for one thing, so that a search or a debugger finds the one that was meant."""
    first: dict[str, Path] = {}
    for path in paths:
        for name in [path.name, *TYPE.findall(path.read_text())]:
            if first.setdefault(name, path) != path:
                yield f"{path}: the name {name} is taken by {first[name]}"


def crowded_directories(source: Path) -> Iterator[str]:
    for directory in [source, *source.rglob("*/")]:
        count = sum(entry.is_dir() for entry in directory.iterdir()) if directory.is_dir() else 0
        if count > MOST_SIBLING_DIRECTORIES:
            yield f"{directory}: {count} directories are side by side. Group them."


def unlicensed_files(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*")):
        if path.suffix in (".c", ".h", ".js", ".css", ".html", ".map", ".mk"):
            if LICENCE_LINE not in "".join(path.read_text().splitlines()[:2]):
                yield f"{path}: it does not begin with {LICENCE_LINE}"


def main(source: Path) -> int:
    paths = sorted(source.rglob("*.[ch]"))
    faults = [] if paths else [f"{source}: no sources"]
    for path in paths:
        faults += faults_of_file(path, directory_of(str(path.relative_to(source))))
    faults += [*shared_names(paths), *crowded_directories(source), *unlicensed_files(source)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
