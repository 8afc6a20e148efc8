"""Checks that the folders of src/ depend one way, and that each outside library has its folder.

Usage: check_layers.py SRC
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MAY_INCLUDE = {
    "base": "",
    "format": "base",
    # In the traced program.
    "unwind": "base format",
    "names": "base format unwind",
    "provider": "base format unwind names",
    "wrapper": "base",
    # In the tool.
    "util": "base",
    "model": "base format util",
    "session": "base format util",
    "trace": "base format util model",
    "symbol": "base util model",
    "output": "base util model",
    "doctor": "base format util model session trace symbol",
    "cli": "base format util model session trace symbol output doctor",
}

# Each preloaded library has tracepoints of its own, so lttng-ust has two folders.
LIBRARY_FOLDERS = {
    r"lttng/(tracepoint|ust-).*": "provider wrapper",
    r"lttng/.*|libxml/.*": "session",
    r"babeltrace2/.*": "trace",
    r"elfutils/.*|(dwarf|gelf|libelf)\.h|libiberty/.*": "symbol",
    r"zlib\.h|json-c/.*": "output",
    r"(xxhash|uthash)\.h": "util",
    r"libunwind\.h": "unwind",
}

SYSTEM_HEADERS = re.compile(
    r"""(sys|linux|arpa|netinet)/.* | (
        alloca|assert|byteswap|cpuid|ctype|dirent|dlfcn|elf|endian|errno|fcntl|float|fnmatch|fts|ftw
        |getopt|glob|grp|iconv|\w*intrin|inttypes|langinfo|libgen|limits|link|locale|malloc|math
        |mntent|netdb|poll|pthread|pwd|regex|sched|search|setjmp|signal|spawn|std\w+|strings?|termios
        |time|ucontext|unistd|unwind|wchar|wctype
    )\.h""",
    re.VERBOSE,
)
INCLUDE = re.compile(r'\s*#\s*include\s*(?:<(?P<outside>.+?)>|"(?P<own>.+?)")')


def fault_of_own_header(folder: str, header: str) -> str:
    other = header.split("/")[0]
    if other == folder or other in MAY_INCLUDE[folder].split():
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


def main(source: Path) -> int:
    # Raises CycleError if the table itself goes round.
    graphlib.TopologicalSorter({name: uses.split() for name, uses in MAY_INCLUDE.items()}).prepare()
    paths = sorted(source.rglob("*.[ch]"))
    faults = [] if paths else [f"{source}: no sources"]
    for path in paths:
        faults += faults_of_file(path, path.relative_to(source).parts[0])
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
