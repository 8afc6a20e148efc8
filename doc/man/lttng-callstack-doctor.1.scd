lttng-callstack-doctor(1)

# NAME

lttng-callstack-doctor - explain why a trace is or would be empty, and how to fix it

# SYNOPSIS

*lttng-callstack doctor*++
*lttng-callstack doctor* [*--functions*] _PROGRAM_++
*lttng-callstack doctor* *--session* _NAME_++
*lttng-callstack doctor* _TRACE_

# DESCRIPTION

Prints its findings on stdout. Each begins with "ok:", "note:" or "problem:", and
each problem is followed by a "cure:". It changes nothing.

With no argument, it checks that LTTng 2.13 or later and the preload libraries are
there, then makes a tiny recording and reads it back. It also reports any file that
earlier tracing left in /dev/shm, if that file's owner or mode keeps sessions made with
*lttng*(1) from working. With *--session*, such a file counts as a problem.

Given a _PROGRAM_, it checks whether the program is static, setuid, 32-bit, written in
Go, built with AddressSanitizer or has its own malloc. It does not run the program. It
also looks for missing libraries, and for modules without unwind tables or symbols. For
a script, it checks the interpreter.

Given a _TRACE_, it looks for missing events, a missing or misspelt context, a
provider that was not loaded, lost events, and modules that are gone, rebuilt, or
without unwind tables or symbols. It also says if Trace Compass cannot open the trace
because it is in CTF 2.

# OPTIONS

*-s*, *--session* _NAME_
	Checks a session made with *lttng*(1), on the session daemon that *lttng* would
	use. The session must be started, have enabled events and a correctly spelt
	callstack context, and have lost no events. The programs that are running must
	have loaded the provider.

*--functions*
	Checks that the program can be recorded with *record --functions*.

# EXIT STATUS

0 if nothing is wrong, 1 if there is a problem, and 2 for bad usage or if a check
could not be carried out.

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-record*(1)
