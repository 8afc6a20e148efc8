lttng-callstack-view(1)

# NAME

lttng-callstack-view - print a trace's events, each with its named stack

# SYNOPSIS

*lttng-callstack view* [_TRACE_...] [_OPTIONS_]

# DESCRIPTION

Prints the events in time order, across threads and processes. Each event shows the
seconds since the start of the trace, the process and thread, the event's name, its
fields, and its other contexts in square brackets. Its stack follows, one frame to a
line, innermost first. Kernel events that have the callstack-user context get function
names too.

_TRACE_ is a directory that *record* or a session made by hand wrote. Several traces, or
a directory that holds several, are read as one trace. If two sessions recorded the same
event, it counts once. The default is the last recording. A damaged trace is read as far
as it goes, with a warning.

*lttng-callstack-report*(1) takes all the options below except *--json*.

# SELECTING

An event is selected if it matches all the different options that are given. If an
option is repeated, the event needs to match only one of its values. A _PATTERN_ matches
a whole name, with the shell's wildcards.

*-e*, *--event* _PATTERN_[,_PATTERN_...]
	Selects the events with these names. The provider's name can be left out:
	"malloc".

*-p*, *--pid* _PID_[,_PID_...], *-t*, *--tid* _TID_[,_TID_...]
	Selects these processes, or these threads. A _TID_ can also be a pattern for a
	thread's name, such as "worker-\*". The pattern is matched against the last name
	that the thread was given, or against the program's name if the thread was never
	named. With a pattern, the trace is read twice.

*--begin* _TIME_, *--end* _TIME_
	Selects a range of time. _TIME_ is an offset from the start of the trace (1.5,
	200ms), a local time (14:03:07, or "2024-05-01 14:03:07"), or seconds
	since 1970.

	For a time without a date, the search begins six hours before the start of the
	trace, and takes the first moment at which the clock shows that time. For
	example, if a trace starts at 23:50, then 23:45 is on the same day, and 00:10 is
	on the next day.

*--focus* _PATTERN_, *--ignore* _PATTERN_
	*--focus* keeps only the events whose stack has a function that matches
	_PATTERN_, and *--ignore* leaves those events out. Inlined functions count. A
	C++ name needs no template arguments or ABI tag.

*--between* _EVENT\_A_ _EVENT\_B_
	Selects what each thread does from each _EVENT\_A_ that it fires to the matching
	_EVENT\_B_, including both events. Such an interval is called a _stretch_.
	Stretches nest as brackets do, and an outer stretch includes all the events of
	an inner one. If _EVENT\_A_ and _EVENT\_B_ are the same event, each occurrence
	ends one stretch and begins the next.

*--key* _FIELD_
	Pairs the two events of *--between* by the value of this field, such as a
	request id, within each process. Stretches may then overlap, and may end in
	another thread. A stretch includes only the events of the thread that opened it.

*--field* _NAME_=_VALUE_
	Selects the events that have a field _NAME_ with this value, in their payload or
	their context. With *--between*, it selects the stretches whose opening event
	has such a field. In place of "=", you can use "!=", "<", "<=", ">" or ">=", in
	quotes for the shell.

	_VALUE_ is a number (7, 0x7f, 1.5, 64K, or 20ms for a field in nanoseconds) or a
	_PATTERN_. A pattern matches a string, an enumeration's label or a name from
	*--label*.

	If *--field* is repeated, all the tests must hold, except that several "=" tests
	of the same field are alternatives. For example, "--field queue=a --field
	queue=b --field 'size>64'" selects the events of either queue whose size is
	above 64. The field *cpu\_id* exists only in ordinary events (see
	*record --no-compact*), and not in packed events.

*--label* _EVENT_ _KEY_ _TEXT_
	Gives readable names to the values of a field, such as handles or ids. Each
	_EVENT_ maps the value of its field _KEY_ to the name in its field _TEXT_. For
	example, with "--label queue\_create id name", a queue\_create event with id 7
	and name "uploads" makes the id 7 appear as "uploads". A name holds within its
	process, until another _EVENT_ gives the same value a new name. The option can
	be repeated.

*--heap* _NAME_
	Selects one allocator: "malloc", or the name that a custom allocator passes to
	the functions of *lttng-ust-callstack*(3). "fd" selects the file descriptors of
	*record --fds*.

*--all*
	Includes the events that LTTng itself causes, and shows every frame. Without
	*--all*, a call into the C++ standard library is shown as one frame, and library
	code that only forwards a call, such as std::function, is hidden. JSON always
	has every frame. In *report*, *--all* also counts as leaks the blocks that
	system libraries keep until exit.

# NAMING

A trace holds only addresses, so turning them into function names needs the binaries
that were run. A file whose build ID differs from the recorded one is never used. Its
frames are shown as module+offset, with a warning. The same happens if a file has no
build ID and was modified after the recording. *lttng-callstack-record*(1) keeps copies
of your own programs and libraries, so its traces keep their function names after a
rebuild.

Lines and inlined functions come from DWARF 2 to 5, which may be compressed (zlib or
zstd), in a separate file (found by build ID or debug link), split (.dwo files, the
objects themselves, or _MODULE_.dwp), or shared through dwz. Without DWARF, functions
are named by the symbol table, by MiniDebugInfo, or by what the module exports. Debug
information that is referred to but cannot be read gets a warning, which names the file
and the cause. There is no such warning for the missing debug files of stripped system
libraries.

Where the linker folded identical functions into one, the trace cannot tell which was
called: a frame has the name, the line and the inlined functions of one of them.
C++ and Rust names are demangled, and Fortran names are shown as _module_::_procedure_.

*--sysroot* _DIRECTORY_
	A copy of the traced machine's root file system.

*--symbols* _PATH_
	A binary or a debug file, or a directory of them. May be repeated. A file with
	another name than the recorded one is found by its build ID, up to three
	directory levels below _PATH_.

*--full-names*
	Shows parameters and every template argument.

*--depth* _N_
	Shows at most _N_ frames of each stack. This also applies to the stacks of frees.

# OUTPUT

*-o*, *--output* _FILE_
	Writes to _FILE_. Only those who can read the trace can read the file.

*--json*
	Prints each event as a JSON object, one to a line.

An object has *time\_ns* (since 1970), *elapsed\_ns*, *host*, *process*, *pid*, *tid*,
*thread* (the thread's name at that time), *event*, *fields*, *contexts*, *frames* and
*end*. A function entry also has *function*.

A frame has *function* and *inlined*, and where they are known, *signature*,
*symbol*, *file*, *line*, *module* and *address* (a hex string, relative to the module).

*end* says how the stack ends. It is "complete", "cut" (truncated at a limit),
"incomplete" (the unwinder could not continue, or had to guess), "unknown" (this part of
the trace does not define the stack's id), "malformed", or "none" (the event has no
stack).

# ENVIRONMENT

*LTTNG\_CALLSTACK\_READER*
	Forces one CTF reader: *direct* for the built-in reader, or *babeltrace2* for
	libbabeltrace2. By default, libbabeltrace2 is used only for a trace whose
	metadata has features that LTTng does not write.

*DEBUGINFOD\_URLS*
	The debuginfod servers from which to download missing binaries and debug
	information. If a server takes more than a second, a message on the standard
	error says so.

*DEBUGINFOD\_TIMEOUT*
	Seconds to wait for a server, 10 by default. Once failed requests have taken
	that long in total, no more requests are made, and a warning says so.

*NO\_COLOR*
	Turns colour off. Colour is only ever used on a terminal.

# EXIT STATUS

0, or 2 on an error.

# EXAMPLES

```
lttng-callstack view trace | less
lttng-callstack view trace --between request_start request_end --event malloc
lttng-callstack view --json --focus 'Parser::*'
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-report*(1), *babeltrace2*(1)
