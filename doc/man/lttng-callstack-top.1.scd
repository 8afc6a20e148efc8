lttng-callstack-top(1)

# NAME

lttng-callstack-top - show the live heap, its growth, CPU time and waits by stack, as they change

# SYNOPSIS

*lttng-callstack top* [_OPTIONS_] *--* _COMMAND_ [_ARGUMENTS_]

*lttng-callstack top* [_OPTIONS_] *--pid* _PID_

*lttng-callstack top* [_OPTIONS_] [_TRACE_]

# DESCRIPTION

Shows a row for each call stack, and refreshes the rows each second. *Live* and
*Growth/h* are the measures *live* and *growth* of *lttng-callstack-report*(1).
*Alloc/s* is the bytes allocated each second, averaged over the last five seconds. In a
sampled recording these figures are estimates, and *+/-* is the error of the column that
the rows are sorted by.

*CPU* and *Wait* are the measures *cpu* and *wait*, summed over the trace. A column is
shown only if its events were recorded. The totals above the rows include *RSS*, the
resident size of the largest running process.

Given a command or *--pid*, *top* runs *lttng-callstack-record*(1) until you quit. When
you quit, a command gets SIGTERM, but a *--pid* process keeps running. The command gets
no input, and its output is shown on stderr when *top* ends.

Given a _TRACE_, *top* follows that recording, which may still be running. The default
is the last recording that ended.

While a recording runs, each refresh reads only the new events, and the figures are one or
two seconds old. The trace is read again from its beginning when *--keep* deletes a chunk,
when it declares new events, and when the recording ends. A damaged trace, or a session
made by hand, is read whole at each refresh.

# OPTIONS

*-p*, *--pid* _PID_
	Records this running process.

*--sample* _SIZE_
	Records one allocation for each _SIZE_ bytes. The default is 512K.

*--cpu*, *--waits*
	Also record CPU samples, or blocking calls.

*--keep* _LIMIT_
	How far back growth is measured, as a time or a size. The default is 10m.

*-o*, *--output* _DIRECTORY_
	Keeps the trace there. Otherwise the trace is written under *TMPDIR*, and is
	deleted when *top* ends.

*-b*, *--by* _COLUMN_
	The initial sort order: *live* (the default), *growth*, *rate*, *cpu* or *wait*.
	In a recording that *top* makes, the last two imply *--cpu* and *--waits*.

*--all*
	Shows the frames of the allocator and of the C++ standard library too.

*--full-names*
	Shows parameters and every template argument.

# KEYS

*l*, *g*, *a*, *c*, *b*
	Sort by live bytes, growth, allocation rate, CPU time or blocked time.

*Up*, *Down*, *k*, *j*, *Page Up*, *Page Down*
	Choose a stack, or scroll.

*Enter*
	Show the chosen stack in full, with its files, lines and margins of error. Press
	it again to go back.

*w*
	Show the warnings.

*q*
	Quit.

# EXIT STATUS

2 if there is no terminal, or nothing could be recorded or read. Otherwise 0.

# EXAMPLES

```
lttng-callstack top -- ./server
lttng-callstack top --pid 1234 --by growth
lttng-callstack top trace
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-record*(1), *lttng-callstack-report*(1)
