lttng-callstack-pack(1)

# NAME

lttng-callstack-pack - put a trace and its frames' names in one file

# SYNOPSIS

*lttng-callstack pack* [_TRACE_] [*-o* _FILE_] [*--sysroot* _DIRECTORY_] [*--symbols* _PATH_]

# DESCRIPTION

Writes the trace, and the function, file, line and inlined functions of each of its
addresses, as a tar archive compressed with zstd. *view*, *report*, *--diff*, *doctor*
and *babeltrace2-source.callstack.trace*(7) take that file wherever they take a trace,
and need none of the binaries. It works for sessions by hand too.

The file also lists the names of all functions of the recorded modules, so that a
mistyped *--focus* is still caught. It holds no code.

*tar -xf* _FILE_ gives an ordinary LTTng trace again, which keeps the names.

# OPTIONS

*-o*, *--output* _FILE_
	The default is the trace's name and ".tar.zst", in the current directory. "-" is
	the standard output. A file that is there is replaced once the new one is whole.
	Only those who can read the trace can read the pack.

*--sysroot* _DIRECTORY_, *--symbols* _PATH_
	As in *lttng-callstack-view*(1). A module that cannot be read gets a warning, and
	whoever reads the pack can still supply it with these options.

# LIMITS

A pack is refused if it is damaged, has anything but plain files and directories, has a
path that leads out of its directory, or has more than a million files or 512 MiB of names.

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
