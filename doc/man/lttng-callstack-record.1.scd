lttng-callstack-record(1)

# NAME

lttng-callstack-record - run a command, and record its events with their stacks

# SYNOPSIS

*lttng-callstack record* [_OPTIONS_] *--* _COMMAND_ [_ARGUMENTS_]

*lttng-callstack record* [_OPTIONS_] *--pid* _PID_[,_PID_...]

# DESCRIPTION

Runs _COMMAND_ and writes an LTTng trace of it and all its descendants. Each event has a
callstack and the contexts vpid, vtid, pid\_ns and procname. By default, a free has only
the process and thread ids. *record* starts a session daemon of its own, needs no
privileges, and leaves your daemon and sessions alone.

The command keeps its standard streams, terminal, signals and *LD\_PRELOAD*. If the
command leaves processes running, as a daemon does, recording goes on until they end or
until Ctrl-C, which leaves them running. A second Ctrl-C within ten seconds ends
*record* itself, whatever it is waiting for.

If LTTng, the relay or the disk fails, the command waits for a few seconds at most, and
then continues unrecorded. When run as root, *record* uses its privileges only to start
the command and for *ptrace*(2), and keeps each user's processes from reading other
users' events. See safety.md in the package's documentation.

The last line on stderr gives the trace's size, what was lost, where the trace is and
the next command to type. *record* runs the checks of *lttng-callstack-doctor*(1) first,
and explains why a trace is empty. It also warns if a process died of a signal, or if
the tracer's memory counted against a process's memory limit.

*view* and *report* can read the trace while it is being recorded. They then see all but
about the last second.

A _SIZE_ is a number of bytes, and can end in K, M or G. A _TIME_ is a number of
seconds, or a number that ends in ms, s, m or h.

# A RUNNING PROCESS

*-p*, *--pid* _PID_[,_PID_...]
	Records these processes and their children, present and future, until
	*--duration* is over, you press Ctrl-C, or the processes end. The option can be
	given several times. Afterwards the processes keep running, and can be recorded
	again. Blocks that they allocated before the attach are not in the trace, so use
	*report --by growth*.

*--pid* needs the right to use *ptrace*(2), x86-64 or aarch64, and glibc 2.34 or later.
If a process does not meet the requirements, *record* leaves it untouched and says why.
A process's own LTTng sessions are not affected. *--functions*, *--locks*,
*--print-script* and *--reachability* cannot be combined with *--pid*. See attaching.md
in the package's documentation.

# WHAT TO RECORD

With none of *--heap*, *--cpu*, *--waits*, *--realtime*, *--faults*, *--locks*,
*--functions*, *--mmap*, *--fds* and *--event*, *record* records the heap and the
program's own tracepoints.

*--heap*
	Records allocations and frees, including those that a custom allocator reports.

*--sample* _SIZE_
	Records one allocation for each _SIZE_ bytes on average, and the frees of those
	blocks. Reports then give estimates, with their errors. 512K suits a service
	under load. It cannot be combined with *--reachability*.

*--reachability*
	Records the heap, and scans each process for pointers as it exits, for
	*report --by lost*. It cannot be combined with *--keep*, *--snapshot* or
	*--print-script*.

*--free-stacks*
	Records the heap with a stack for each free too, so that a report says where
	each site's blocks are freed.

*--cpu*
	Samples each thread's stack by its CPU time, for *report --by cpu*. It cannot be
	combined with *--reachability* or *--print-script*.

*--frequency* _HZ_
	The number of CPU samples for each second of CPU time, from 1 to 20000. The
	default is 999. Where perf events are not allowed, the rate is at most that of
	the kernel's timer tick.

*--waits*
	Records the calls that blocked, with their durations and the stack that held the
	lock, for *report --by wait*. It cannot be combined with *--print-script*. See
	time.md in the package's documentation.

*--min-wait* _TIME_
	The shortest wait to record. The unit must be given, as in 50us or 2ms. The
	default is 100us.

*--realtime*
	Records everything that real-time code must not do, for
	*report --by violations*: allocations, frees, locks, waits, calls that enter the
	kernel, and page faults. It implies *--free-stacks*, *--faults* and *--waits*,
	with a *--min-wait* of 10us. It needs packed events, and cannot be combined with
	*--sample*, *--reachability*, *--locks* or *--unwinder*. See realtime.md in the
	package's documentation.

*--faults*
	Records each page fault, for *report --by faults*. It also records the thread's
	counters at each tracepoint, so that *report --each* can say where a stretch's
	time went. It needs packed events.

*--locks*
	Records each operation on a pthread mutex.

*--functions*
	Records the entries and exits of functions that were built with
	*-finstrument-functions*.

*--mmap*
	Records calls to *mmap*(2), *munmap*(2) and *mremap*(2).

*--resident*
	Notes which of each process's pages are resident: at the peak of its RSS, at
	intervals, and at the end of the recording. The pages are read from outside,
	while the process runs. This implies *--heap* and *--mmap*, and gives *report* the
	measures *resident* and *pinned*. It needs packed events, so it cannot be combined
	with *--no-compact*, a filter or *--print-script*. With packed events, RSS itself
	is always recorded. See resident.md in the package's documentation.

*--fds*
	Records each file descriptor that is opened or closed, with its path or kind.
	That includes the descriptors of *fopen*(3), *opendir*(3), *popen*(3) and
	similar functions, and those that are received through a socket. When a process
	exits, its descriptors are checked against the kernel's list. So a descriptor
	that libc opened for itself is found too, though without a stack. *--filter*
	does not apply to these events. *--fds* cannot be combined with *--print-script*.

*-e*, *--event* _PATTERN_[,_PATTERN_...]
	Records these tracepoints. A pattern that begins with "lttng\_ust\_" also
	preloads the LTTng wrapper library that provides those tracepoints.

*-k*, *--kernel* _EVENT_[,_EVENT_...]
	Adds these kernel tracepoints, with the kernel's callstack-user context. This
	needs LTTng's kernel modules. You must also be root, or be in the group
	"tracing" while root's session daemon is running.

*--filter* _EXPRESSION_
	Keeps the user-space events that pass this filter: see *lttng-enable-event*(1).
	An event that lacks one of the filter's fields does not pass. Frees are always
	kept.

*--under* _FUNCTION_
	Keeps the events that have this function in their stack. Give the whole name, in
	C++ with its namespaces: "Parser::parse". An inlined function has no frame, and
	so never matches.

*--under-library* _NAME_
	Keeps the events that have this library in their stack: "libsqlite3".

An event must pass every *--filter*, and any one *--under* or *--under-library*.

# STACKS

*--stacks* *id*|*user*|*names*|*modules*
	How each stack is written in an ordinary event (see *--no-compact*).
	*lttng-ust-callstack*(7) describes these forms. The default is *id*, or *user*
	with *--keep*, *--snapshot* or *--sample*.

*--depth* _N_
	The maximum number of frames in a stack, from 1 to 1024. The default is 128.

*--unwinder* *auto*|*fp*|*libunwind*
	How stacks are unwound: by the built-in unwinder (*auto*, the default), by frame
	pointers, or by libunwind. See *lttng-ust-callstack*(7).

# OUTPUT

*-o*, *--output* _DIRECTORY_
	Where the trace goes. The default is a new directory,
	trace-_COMMAND_-_DATE_-_PID_.

*-f*, *--force*
	Replaces the trace in that directory. A directory with anything else in it is
	never touched.

*--url* net://_HOST_[:_CONTROL\_PORT_:_DATA\_PORT_]
	Streams the trace to *lttng-relayd*(8), instead of writing it to a directory.

*--compact*
	Writes packed events: thousands of calls are compressed into each LTTng event.
	This is the default. It applies to all events except the program's own
	tracepoints and those of *--locks* and *--functions*. A process that is killed
	loses none of its packed events. *babeltrace2*(1) reads them through
	*babeltrace2-source.callstack.trace*(7).

*--no-compact*
	Writes an ordinary LTTng event for each call, which any reader of CTF can read.
	That is several times slower, takes about 50 bytes a call, and loads lttng-ust
	into every process. These options imply *--no-compact*: *--filter*, *--under*,
	*--under-library*, *--print-script*, a *--stacks* other than *id*, and an
	*--event* that names the heap events or the mmap events.

*--buffer-size* _SIZE_
	For packed events, the size of the shared memory that holds events until they
	are compressed. For ordinary events, the size of each process's buffer on each
	CPU. The default is 16M, or less if /dev/shm is small or there are many CPUs. It
	is 2M for *--pid* with a *--sample* of 64K or more.

*--max-size* _SIZE_
	Stops recording when the trace is this large; the command keeps running. With
	*--snapshot*, this limits the size of each snapshot instead. With *--keep*,
	recording continues, and the oldest chunks are deleted to make room.

*-d*, *--duration* _TIME_
	Stops recording after this long, and finishes the trace. A command keeps
	running, and *record* waits for it. This option cannot be combined with
	*--print-script*.

*--keep* _SIZE_|_TIME_
	Keeps only the latest events, up to this size or age. 10M is a size, and 10m is
	a time. The trace is rotated into a new chunk after each quarter of the limit,
	and the chunks beyond the limit are deleted, oldest first. The newest finished
	chunk is never deleted, so the trace can exceed a size limit by about one
	second's worth of events. With *--sample*, each chunk begins with a list of the
	sampled blocks that are still live. It cannot be combined with *--print-script*,
	*--reachability*, *--snapshot* or *--url*.

*--lossy*
	Drops events when the buffer is full, instead of making the program wait.

*--snapshot*
	Keeps the last events in memory. They are written when the command exits or
	crashes, and when *record* itself gets SIGUSR1.

*--print-script*
	Prints the equivalent *lttng*(1) commands as a shell script, and runs nothing.

# EXIT STATUS

The command's own status, or 128+_N_ if signal _N_ ended it. 127 if the command was not
found, 126 if it could not be run, and 125 if *record* itself failed, as on a full disk.
With *--pid*, it is 0 or 125. It is 130 if a second Ctrl-C has cut *record* short.

# LIMITS

A process that cannot be recorded, such as a static or setuid one or a sanitizer's
build, runs as it would untraced. *record* reports the process and the cause, and marks
the trace as incomplete. *record* does the same when ordinary events are lost to one of
LTTng's own limitations. See recording.md in the package's documentation.

# ENVIRONMENT

*LTTNG\_CALLSTACK\_RECORDING*
	*record* sets this in the command's environment. To keep a descendant from being
	recorded, start it with this variable set to an empty value, and without our
	libraries in *LD\_PRELOAD*.

*LTTNG\_CALLSTACK\_CACHE\_SIZE*
	The maximum total size of the cached copies of modules (see FILES). The default
	is 1G, and 0 turns the cache off.

# FILES

_/tmp/perf-PID.map_
	The function names of a recorded process's JIT-compiled code. *record* copies
	this file into the trace.

_$XDG\_CACHE\_HOME/lttng-callstack/modules/_
	Copies of the recorded programs and libraries, by build ID, with their debug
	files and .dwp packages. *view* and *report* use them once the originals are
	rebuilt or gone. With *--pid*, any module that has been replaced on disk is
	copied from the process. When the cache is full, the modules that were recorded
	longest ago are removed. You may delete the directory at any time.
	*XDG\_CACHE\_HOME* defaults to ~/.cache.

	These files are not copied: the files of system packages (under /usr, except
	/usr/local), modules without a build ID, a command's modules that are replaced
	before the recording ends, .dwo files, and the shared debug files of dwz.

_$XDG\_STATE\_HOME/lttng-callstack/last-trace_
	A link to the last recording, which *view* and *report* take by default.
	*XDG\_STATE\_HOME* defaults to ~/.local/state.

# EXAMPLES

```
lttng-callstack record -o trace -- ./myapp args
lttng-callstack record -- make -j8
lttng-callstack record --pid 1234 --sample 512K --duration 10m -o trace
lttng-callstack record --sample 512K --keep 1G -- ./server
lttng-callstack record --cpu --waits -e 'myapp:*' -- ./myapp
lttng-callstack record --filter 'size > 4096' --under Parser::parse -- ./myapp
sudo lttng-callstack record --heap -k x86_exceptions_page_fault_user -- ./myapp
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-doctor*(1), *lttng-callstack-report*(1),
*lttng-callstack-view*(1)
