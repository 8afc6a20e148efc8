lttng-callstack-doctor(1)

# NAME

lttng-callstack-doctor - say why a trace is or would be empty, and how to cure it

# SYNOPSIS

*lttng-callstack doctor*++
*lttng-callstack doctor* [*--functions*] _PROGRAM_++
*lttng-callstack doctor* *--session* _NAME_++
*lttng-callstack doctor* _TRACE_

# DESCRIPTION

Prints its findings on stdout. Each begins with "ok:", "note:" or "problem:", and
each problem is followed by a "cure:". It changes nothing.

With no argument, it checks that LTTng 2.13 or later and the preload libraries are
there, then makes a tiny recording and reads it back. It also names a file that
earlier tracing left in /dev/shm, if its owner or mode stops sessions made by hand.
With *--session*, that is a problem.

Given a _PROGRAM_, which it does not run, it looks for one that is static, setuid,
32-bit, written in Go, built with AddressSanitizer or with its own malloc. It also
looks for missing libraries, and for modules without unwind tables or symbols. For a
script, it checks the interpreter.

Given a _TRACE_, it looks for missing events, a missing or misspelt context, a
provider that was not loaded, lost events, and modules that are gone, rebuilt, or
without unwind tables or symbols.

# OPTIONS

*-s*, *--session* _NAME_
	Checks a session made with *lttng*(1), on the daemon that *lttng* would use:
	that it is started, has events and a well-spelt context, and has lost nothing,
	and that the programs now running have the provider.

*--functions*
	Checks that the program can be recorded with *record --functions*.

# EXIT STATUS

0 if nothing is wrong, 1 if there is a problem, and 2 for bad usage or if a check
could not be carried out.

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-record*(1)
