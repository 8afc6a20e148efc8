lttng-callstack-pack(1)

# NAME

lttng-callstack-pack - put a trace and its frames' names in one file

# SYNOPSIS

*lttng-callstack pack* [_TRACE_] [*-o* _FILE_] [*--sysroot* _DIRECTORY_] [*--symbols*
_PATH_]

# DESCRIPTION

Writes a pack: a tar archive, compressed with zstd, that holds the trace together with
the function, file, line and inlined functions of each address in it. *view*, *report*,
*report --diff*, *doctor* and *babeltrace2-source.callstack.trace*(7) accept a pack
wherever they accept a trace, and then need none of the binaries. You can also pack the
trace of a session that was made with *lttng*(1).

The file also lists the names of all functions of the recorded modules, so that a
mistyped *--focus* is still caught. It holds no code.

*tar -xf* _FILE_ gives an ordinary LTTng trace again, and the function names stay with
it.

# OPTIONS

*-o*, *--output* _FILE_
	The default is the trace's name and ".tar.zst", in the current directory. "-" is
	the standard output. An existing file is replaced only when the new one is
	complete. Only those who can read the trace can read the pack.

*--sysroot* _DIRECTORY_, *--symbols* _PATH_
	As in *lttng-callstack-view*(1). A module that cannot be read gets a warning, and
	whoever reads the pack can still supply that module with these options.

# LIMITS

The commands refuse to read a pack that is damaged, has anything but plain files and
directories, has a path that leads out of its directory, or has more than a million
files or 512 MiB of names.

# ENVIRONMENT

*TMPDIR*
	Where a pack is unpacked while it is read. The default is /var/tmp.

# EXIT STATUS

2 on an error, and otherwise 0.

# EXAMPLES

```
lttng-callstack pack trace -o before.tar.zst
lttng-callstack report trace2 --diff before.tar.zst --by bytes
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-report*(1), *lttng-callstack-view*(1)
