lttng-callstack-view(1)

# NAME

lttng-callstack-view - print a trace's events, each with its named stack

# SYNOPSIS

*lttng-callstack view* [_TRACE_...] [_OPTIONS_]

# DESCRIPTION

Prints the events in time order, across threads and processes: the seconds into the
trace, the process and thread, the event, its fields, its other contexts in square
brackets, and then one frame to a line, innermost first. Kernel events with the
callstack-user context are named too.

_TRACE_ is a directory that *record* or a session made by hand wrote. Several of them, or
a directory that holds several, are read as one, and a tracepoint that two sessions
recorded counts once. The default is the last recording. A damaged
trace is read as far as it goes, with a warning.

*lttng-callstack-report*(1) takes all the options below except *--json*.

# SELECTING

An event must pass each kind of option that is given. One that is repeated passes
any of its values. A _PATTERN_ matches a whole name, with the shell's wildcards.

*-e*, *--event* _PATTERN_[,_PATTERN_...]
	These events. The provider can be left out: "malloc".

*-p*, *--pid* _PID_[,_PID_...], *-t*, *--tid* _TID_[,_TID_...]
	These processes, or these threads. A _TID_ can be a pattern for the last name
	that a thread was given, or else its program's: "worker-\*". The trace is then
	read twice.

*--begin* _TIME_, *--end* _TIME_
	_TIME_ is a time into the trace (1.5, 200ms), a local time (14:03:07, or
	"2024-05-01 14:03:07"), or seconds since 1970. A time of day is the next one,
	unless it is at most six hours before the trace began.

*--focus* _PATTERN_, *--ignore* _PATTERN_
	Keeps, or leaves out, the stacks that hold such a function. Inlined
	functions count. A C++ name needs no template arguments or ABI tag.

*--between* _EVENT\_A_ _EVENT\_B_
	What each thread does from each of its own _EVENT\_A_ to the _EVENT\_B_ that
	matches it, both included. That is a _stretch_. Stretches nest as brackets do,
	and the outer one holds all that the inner one does. If the two events are the
	same, each begins a new stretch.

*--key* _FIELD_
	Pairs the two events by this field, within their process. Stretches may then
	overlap, and may end in another thread. Each holds what the thread that opened
	it does meanwhile.

*--field* _NAME_=_VALUE_
	The events whose payload or context has such a field. With *--between*, the
	stretches whose opening event has. In place of "=" there can be "!=", "<", "<=",
	">" or ">=", in quotes for the shell. _VALUE_ is a number (7, 0x7f, 1.5, 64K,
	or 20ms for nanoseconds), or a _PATTERN_ for a text, an enumeration's label or
	a name from *--label*. All must hold, but of several with "=" for one field,
	any will do. Only ordinary events have *cpu\_id*, not packed ones.

*--label* _EVENT_ _KEY_ _TEXT_
	Each _EVENT_ gives the value of its field _KEY_ the name in its field _TEXT_.
	That holds in its process, until another gives the same value a new name. May be
	repeated.

*--heap* _NAME_
	One allocator: "malloc", or a name given to the calls of
	*lttng-ust-callstack*(3). "fd" is the descriptors of *record --fds*.

*--all*
	Includes what LTTng does for itself, and every frame. Otherwise a call into the
	C++ standard library is one frame, and one that only passes a call on, as
	std::function does, is none. JSON always has every frame. In a report, what the
	system libraries keep until exit then counts as leaked.

# NAMING

A trace holds addresses, so naming them takes the files that were run. A file whose
build ID is not the recorded one is never used: its frames show as module+offset,
with a warning. Without a build ID, the same goes for a file that has been modified
since. *lttng-callstack-record*(1) keeps copies of your own modules, so its traces
keep their names after a rebuild.

Lines and inlined functions come from DWARF 2 to 5, which may be compressed (zlib or
zstd), in a separate file (found by build ID or debug link), split (.dwo files, the
objects themselves, or _MODULE_.dwp), or shared through dwz. Without DWARF, functions
are named by the symbol table, by MiniDebugInfo, or by what the module exports. Debug
information that is referred to but cannot be read gets a warning, which names the
file and the cause. The debug files of stripped system libraries get none.

Where the linker folded identical functions into one, the trace cannot tell which was
called: a frame has the name, the line and the inlined functions of one of them.
C++ and Rust names are demangled, and Fortran's read _module_::_procedure_.

*--sysroot* _DIRECTORY_
	A copy of the traced machine's root file system.

*--symbols* _PATH_
	A binary or a debug file, or a directory of them. May be repeated. A copy under
	another name is known by its build ID, down to three directories below _PATH_.

*--full-names*
	Shows parameters and every template argument.

*--depth* _N_
	Shows at most _N_ frames of a stack, that of a free included.

# OUTPUT

*-o*, *--output* _FILE_
	Writes to _FILE_. Only those who can read the trace can read the file.

*--json*
	Prints one object to a line.

An object has *time\_ns* (since 1970), *elapsed\_ns*, *host*, *process*, *pid*,
*tid*, *thread* (its name so far), *event*, *fields*, *contexts*, *frames* and *end*.
A function entry also has *function*.

A frame has *function* and *inlined*, and where they are known, *signature*,
*symbol*, *file*, *line*, *module* and *address* (a hex string, in the module).

*end* is "complete", "cut" (by a limit), "incomplete" (the walk was lost, or guessed),
"unknown" (an id that this part of the trace does not define), "malformed" or "none".

# ENVIRONMENT

*LTTNG\_CALLSTACK\_READER*
	*direct* or *babeltrace2*: reads traces with that reader only. By default
	libbabeltrace2 reads only what LTTng does not write.

*DEBUGINFOD\_URLS*
	Servers to ask for the files and debug information that are missing here.
	One that takes more than a second is announced on the standard error.

*DEBUGINFOD\_TIMEOUT*
	Seconds to wait for a server, 10 by default. Once that much has been spent on
	requests that brought nothing, the servers are asked no more, with a warning.

*NO\_COLOR*
	Turns colour off. Only a terminal ever gets it.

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
