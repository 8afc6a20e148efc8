lttng-callstack-record(1)

# NAME

lttng-callstack-record - run a command, and record its events with their stacks

# SYNOPSIS

*lttng-callstack record* [_OPTIONS_] *--* _COMMAND_ [_ARGUMENTS_]

*lttng-callstack record* [_OPTIONS_] *--pid* _PID_[,_PID_...]

# DESCRIPTION

Runs _COMMAND_ and writes an LTTng trace of it and all its descendants.
Events have a callstack, vpid, vtid, pid\_ns and procname; frees have only the ids.
It starts a session daemon of its own, needs no privileges, and leaves your daemon and sessions alone.

The command keeps its standard streams, terminal, signals and *LD\_PRELOAD*. If it
leaves processes running, as a daemon does, recording goes on until they end or
until Ctrl-C, which leaves them running. A second Ctrl-C within ten seconds ends
*record* itself, whatever it is waiting for.

If LTTng, the relay or the disk fails, the command waits for a few seconds at most, and
runs on unrecorded. Run as root, *record* keeps its rights only to start the command and
for *ptrace*(2), and keeps each user's processes apart. See safety.md in the package's
documentation.

The last line on stderr gives the trace's size, what was lost, where the trace is
and the next command to type. The checks of *lttng-callstack-doctor*(1) run first,
and an empty trace is explained. A process that has died of a signal is named, and so is
one whose limit on memory the tracer has used a part of.

*view* and *report* can read the trace while it is being recorded, up to about a
second ago.

A _SIZE_ is a number of bytes, or of K, M or G. A _TIME_ is a number of seconds, or
of ms, s, m or h.

# A RUNNING PROCESS

*-p*, *--pid* _PID_[,_PID_...]
	Records these processes and their children, present and future, until
	*--duration*, Ctrl-C or their end. It can be given several times. They then run on,
	and can be recorded again. Their earlier blocks are unknown, so use
	*report --by growth*.

It needs the right to use *ptrace*(2), x86-64 or aarch64, and glibc 2.34 or later.
A process that cannot take it is not touched, and the cause is named. A process's
own LTTng sessions go on as they are. *--functions*, *--locks*, *--print-script* and
*--reachability* need a command. See attaching.md in the package's documentation.

# WHAT TO RECORD

With none of *--heap*, *--cpu*, *--waits*, *--locks*, *--functions*, *--mmap*, *--fds* and
*--event*, it records the heap and the program's own tracepoints.

*--heap*
	Allocations and frees, those that a custom allocator reports included.

*--sample* _SIZE_
	Records one allocation for each _SIZE_ bytes on average, and the frees of those
	blocks. Reports then give estimates, with their errors. 512K suits a service
	under load. It cannot go with *--reachability*.

*--reachability*
	Records the heap, and scans each process for pointers as it exits, for
	*report --by lost*. It cannot go with *--keep*, *--snapshot* or *--print-script*.

*--free-stacks*
	Records the heap with a stack for each free too, so that a report says where
	each site's blocks are freed.

*--cpu*
	Samples each thread's stack by its CPU time, for *report --by cpu*. It cannot go
	with *--reachability* or *--print-script*.

*--frequency* _HZ_
	Of those samples, from 1 to 20000. The default is 999. Where perf events are not
	allowed, the kernel's tick is the most.

*--waits*
	The calls that blocked, with their durations and who held the lock, for
	*report --by wait*. It cannot go with *--print-script*. See time.md in
	the package's documentation.

*--min-wait* _TIME_
	The shortest wait to record, with its unit. The default is 100us.

*--locks*
	pthread mutexes.

*--functions*
	Entries and exits of code built with *-finstrument-functions*.

*--mmap*
	Calls to *mmap*(2), *munmap*(2) and *mremap*(2).

*--fds*
	Each file descriptor that is opened or closed, with its path or kind. That includes
	those of *fopen*(3), *opendir*(3), *popen*(3) and the like, and those that come
	through a socket. As a process exits they are checked against the kernel's list, so
	one that libc opened for itself is found too, with no stack. *--filter* does not
	apply to them.

*-e*, *--event* _PATTERN_[,_PATTERN_...]
	These tracepoints. A pattern that begins with "lttng\_ust\_" also preloads the
	wrapper that has them.

*-k*, *--kernel* _EVENT_[,_EVENT_...]
	Adds these kernel tracepoints, with the kernel's callstack-user context. It
	needs LTTng's kernel modules, and root, or the group "tracing" and a running
	root daemon.

*--filter* _EXPRESSION_
	Keeps the user-space events that pass this filter: see *lttng-enable-event*(1).
	An event that lacks one of its fields fails it. Frees are always kept.

*--under* _FUNCTION_
	Keeps the events that have this function in their stack. Give the whole name,
	in C++ with its namespaces: "Parser::parse". An inlined function has no frame.

*--under-library* _NAME_
	Keeps the events that have this library in their stack: "libsqlite3".

An event must pass every *--filter*, and any one *--under* or *--under-library*.

# STACKS

*--stacks* *id*|*user*|*names*|*modules*
	The form of each stack in an ordinary event. The default is *id*, or *user* with
	*--keep*, *--snapshot* or *--sample*.

*--depth* _N_
	The most frames, from 1 to 1024. The default is 128.

*--unwinder* *auto*|*fp*|*libunwind*
	How stacks are walked.

# OUTPUT

*-o*, *--output* _DIRECTORY_
	Where the trace goes. The default is a new directory, trace-_COMMAND_-_DATE_-_PID_.

*-f*, *--force*
	Replaces the trace in that directory. A directory with anything else in it is never
	touched.

*--url* net://_HOST_[:_CONTROL\_PORT_:_DATA\_PORT_]
	Streams to *lttng-relayd*(8) instead.

*--compact*
	Packs and compresses all events but the program's own tracepoints, thousands to
	one of LTTng's. This is the default. A killed process loses none of them.
	*babeltrace2*(1) reads them through *babeltrace2-source.callstack.trace*(7).

*--no-compact*
	Writes an ordinary LTTng event for each call, which any reader of CTF can read.
	That is several times slower, takes about 50 bytes a call, and loads lttng-ust
	into every process. *--filter*, *--under*, *--under-library*, *--print-script*, a
	*--stacks* other than *id*, and an *--event* that names the events of the heap or of
	mappings choose it too.

*--buffer-size* _SIZE_
	The memory in which packed events wait, and for ordinary events the buffer of
	each process on each CPU. The default is 16M, or less if /dev/shm is small or
	there are many CPUs. It is 2M for *--pid* with a *--sample* of 64K or more.

*--max-size* _SIZE_
	Stops recording when the trace is this large; the command runs on. With
	*--snapshot*, it bounds each snapshot. With *--keep*, recording goes on, and the
	oldest chunks make room.

*-d*, *--duration* _TIME_
	Stops recording after this long, and finishes the trace. A command runs on, and
	*record* waits for it.

*--keep* _SIZE_|_TIME_
	Rotates the trace at each quarter of the limit, and deletes the oldest chunks
	beyond it. 10M is a size, and 10m a time. The newest finished chunk always
	stays, so a size can be exceeded by what is written in a second or so. With
	*--sample*, each chunk begins with the samples that are still live. It cannot go
	with *--reachability*, *--snapshot* or *--url*.

*--lossy*
	Drops events when the buffer is full, instead of making the program wait.

*--snapshot*
	Keeps the last events in memory. They are written when the command exits or
	crashes, and when *record* itself gets SIGUSR1.

*--print-script*
	Prints the equivalent *lttng*(1) commands as a shell script, and runs nothing.

# EXIT STATUS

The command's own, or 128+_N_ if signal _N_ ended it. 127 if it was not found, 126
if it could not be run, and 125 if *record* itself failed, as on a full disk. With
*--pid*, it is 0 or 125. It is 130 if a second Ctrl-C has cut *record* short.

# LIMITS

A process that cannot be recorded, such as a static or setuid one or a sanitizer's
build, runs as it would alone. *record* names it with the cause, and marks the trace
as incomplete. It does the same for each limit of LTTng's that ordinary events have
met. See recording.md in the package's
documentation.

# ENVIRONMENT

*LTTNG\_CALLSTACK\_RECORDING*
	Is set for the command. A program that is run with an empty one, and without
	our libraries in *LD\_PRELOAD*, is not recorded.

*LTTNG\_CALLSTACK\_CACHE\_SIZE*
	The most that the copies of modules (see FILES) may take: 1G by default, and 0
	to make none.

# FILES

_/tmp/perf-PID.map_
	The names of a recorded process's generated code. It is copied into the trace.

_$XDG\_CACHE\_HOME/lttng-callstack/modules/_
	Copies of the recorded programs and libraries, by build ID, with their debug
	files and .dwp packages. *view* and *report* use them once the originals are
	rebuilt or gone. With *--pid*, any module that has been replaced on disk is
	copied from the process. Those recorded longest ago make room for new ones, and the
	directory may be removed at any time. Not kept are the files of packages (under
	/usr, except /usr/local), modules without a build ID, those of a command that are
	replaced before the recording ends, .dwo files, and dwz's shared files. *XDG\_CACHE\_HOME*
	defaults to ~/.cache.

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
