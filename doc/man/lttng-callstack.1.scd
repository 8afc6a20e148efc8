lttng-callstack(1)

# NAME

lttng-callstack - record user-space callstacks with LTTng, and report on them

# SYNOPSIS

*lttng-callstack* _COMMAND_ [_OPTIONS_]

*lttng-callstack* *--help* | *--version*

# DESCRIPTION

Records where a program allocates, locks and fires its tracepoints, and turns the
trace into answers. The program needs no rebuild and no frame pointers. The trace
is an ordinary LTTng trace, with the contexts of *lttng-ust-callstack*(7), so
*view* and *report* also read the traces of sessions made with *lttng*(1).

# COMMANDS

Each has a page of its own, with its options and exit status.

*record*
	Run a command, and record its heap and tracepoints with their stacks. See
	*lttng-callstack-record*(1).

*report*
	Sum a trace up: totals, peak, leaks and the top call stacks. See
	*lttng-callstack-report*(1).

*top*
	Show the live heap, its growth, CPU time and waits by stack, as they change.
	See *lttng-callstack-top*(1).

*view*
	Print a trace's events in time order, each with its named stack. See
	*lttng-callstack-view*(1).

*pack*
	Put a trace and its frames' names in one file, to keep or to send. See
	*lttng-callstack-pack*(1).

*doctor*
	Explain why a trace is or would be empty, and how to fix it. See
	*lttng-callstack-doctor*(1).

# OPTIONS

*-h*, *--help*
	List the commands. After a command, list its options.

*-V*, *--version*
	Print the version.

# EXIT STATUS

2 if the command is missing or unknown. Otherwise, see the page of that command.

# EXAMPLES

```
lttng-callstack record -o trace -- ./myapp args
lttng-callstack report trace --by leaks
```

# SEE ALSO

*lttng-ust-callstack*(7), *lttng-ust-callstack*(3), *lttng*(1), *babeltrace2*(1)

In the package's documentation, start with tutorial.md.
