lttng-callstack-report(1)

# NAME

lttng-callstack-report - sum a trace up: totals, peak, leaks and the top call stacks

# SYNOPSIS

*lttng-callstack report* [_TRACE_...] [_OPTIONS_]

# DESCRIPTION

Prints the totals, the largest call stacks by one measure, and every reason to
distrust them. _TRACE_, *--output* and the options that select events and name frames
are those of *lttng-callstack-view*(1). A selection picks allocations; their frees
count wherever they happen.

Each process, and each custom allocator in it, has a heap of its own. A block that a
child inherits belongs to the parent. A heap that ends in an exec has no leaks.

# MEASURES

*-b*, *--by* _MEASURE_
	The default is *allocations*, or in a trace that has none, the first that it
	has of *cpu*, *wait*, *time*, *lock-wait*, *mapped* and *events*.

*events*
	Events of any kind.

*allocations*, *bytes*
	Successful allocations, and their sizes. A realloc is a free and an allocation.

*peak*
	The bytes that were live at the highest point of the largest heap.

*leaks*
	The bytes that were never freed, whether or not the program could still reach
	them. What a runtime keeps for itself until exit is left out, unless you give
	*--all*: the loader, libc, LTTng, an allocator, and the runtimes of C++, Rust,
	Fortran and OpenMP. One that is linked into the program is known by its
	symbols, so do not strip those. A thread that nobody joined or detached leaks
	what libc allocated for it; LTTng's own libc wrapper does not show that.
	A process that was still running at the end, or that was sampled and then killed,
	has no leaks: use *growth*.

*lost*
	The leaks that nothing pointed to when their process exited. A directly lost
	block is charged with all that hangs from it, and is what a selection
	picks. This needs *record --reachability*.

*possibly-lost*
	The leaks to which only a word led that need not be a pointer, such as one with
	other bits set. They are not in *lost*. See recording.md in the package's
	documentation.

*live*
	The bytes that are allocated at the end of the trace, or at *--end*. Processes
	that had exited by then are left out, unless all had.

*growth*
	How fast the live bytes rise, in bytes an hour, of the stacks that keep rising.
	It has an error, even without samples. The first fifth of the time is left for
	warming up, and what a process frees as it exits does not count. A cache that is
	full and a burst that is freed are no growth. A rise that is levelling off, or
	that began late, is undecided: a warning gives its rate.

*temporary*
	Blocks that were freed before their thread allocated or freed another.

*mapped*, *still-mapped*
	The bytes that were mapped at the highest point, and at the end. These need
	*record --mmap*. If the kernel's peak is more than 1 MiB above that of the calls,
	*mapped* has the rest as "[unattributed]": libc's arenas, the stacks of threads, and
	libraries that were loaded later.

*cpu*
	CPU time, by samples. What none stands for is "[unsampled]". This needs
	*record --cpu*.

*wait*
	The time in calls that blocked, with the stack that released the lock. A call
	that never returned counts too, and *--begin* and *--end* take the part that lies
	between them. What the kernel's account has beyond those calls is
	"[unattributed]". Threads that idle in a pool are left out, unless you give
	*--all*, *--between*, *--focus* or *--tid*. If any thread waited for a lock, those
	that slept or awaited work for half of the trace are marked as idle, and come
	last. This needs *record --waits*. See time.md in the package's documentation.

*lock-wait*
	The time from asking for a mutex to getting it, for which another thread held it.
	This needs *record --locks*.

*time*
	Each function's own and total time, without what the tracer took for each entry
	and exit. This needs *record --functions*.

*duration*
	How long each stretch of *--between* took. This implies *--each*. The stacks of
	the worst are those of what took the time, as far as that was recorded.

*stray-closes*, *double-closes*
	Closes of a resource that was never opened, by the stack that closed it; and of
	one that was closed already, by the stack that had opened it.

# RESOURCES

*--resource* _OPEN_ _CLOSE_ *--key* _FIELD_ [*--size* _FIELD_]
	Takes two tracepoints as a heap, in place of the trace's own. Each _OPEN_ is an
	allocation of the thing that its key stands for in that process, and each _CLOSE_
	with that key frees it. A key that is opened twice takes two closes. Without
	*--size*, each counts as 1. All measures of the heap then apply, but for *lost*.
	Here *--key* does not apply to *--between*.

The descriptors of *record --fds* are such a heap too, named "fd". They are never
added to memory: in a trace that has both, choose them with *--heap fd*. Those that a
process began with do not count, nor do 0, 1 and 2. *--group-by field:path* groups
them by what they lead to.

# ESTIMATES

In a trace of *record --sample*, the heap's measures are estimates, and every format
says so. Each row and total has an error, within which the truth lies 19 times in 20.
*events* counts the events that were recorded. Folded stacks begin with
"[estimates]", and pprof's samples have the label *error*. One chunk or snapshot
gives *live* and *leaks* for the whole heap. See sampling.md in the package's
documentation.

# OPTIONS

*-n*, *--top* _N_
	Shows the _N_ largest stacks, groups or stretches.

*-g*, *--group-by* _WHAT_
	Sums the measure by one of these, in text and JSON:

	- *thread* or *process*: the one that allocated, waited or fired the event.
	  Each process shows its own *peak*.
	- *module*, *function* or *file*: of the call site, which is the innermost frame
	  outside the allocator and the standard libraries.
	- *size*: a histogram of blocks or mappings, in powers of two.
	- *lifetime*: a histogram of the time until the free, in powers of ten, for
	  *allocations* and *bytes*.
	- *event*: its name.
	- *field:*_NAME_: the value of that field, or its name from *--label*, which
	  implies this grouping. With *--between*, that of the event that opened the
	  innermost stretch. The HTML page takes this one too.

*--each*
	With *--between*, takes each stretch as one case, in text and JSON. Shows their
	number; the median, 99th percentile and maximum of the measure (by default
	*allocations*, or if there are none *duration*), of the duration, and of the
	allocations, CPU time and waits that were recorded; and the worst three, each with
	its time, its thread, the fields of its first event and its stacks. The trace is
	read twice.

	With *--group-by* a field, *thread*, *process* or *event*, each kind of stretch has a
	row of those figures. With *--focus*, only the stretches in which the function
	appears are taken. A stretch's *peak* and *leaks* are those of the blocks that it
	allocated, and its *peak* is followed where at most 256 overlap. One that has not
	ended lasts until the trace does.

*--ros2*
	Gives those rows for ROS 2's callbacks, each named by its node, its topic or
	timer, and its function. See ros2.md in the package's documentation.

*--diff* _OTHER_
	Shows the change from the trace _OTHER_. Stacks are matched by function names,
	and rows by their names, so the two can be of different builds.

*--fail-above* _N_
	Exits with 1 if the total of the *--by* measure (with *--diff* its growth, and
	with *--each* the worst stretch) exceeds _N_, and with 2 if that is not sure,
	as when _N_ is within an estimate's error. With *--each*, it names each row that
	is above _N_; with *--diff* too, each whose median, 99th percentile or maximum has
	grown by more than _N_.
	A size can have K, M or G after it, and a time ns, us, ms or s.

*--suppressions* _FILE_
	Overlooks leaks, as LeakSanitizer does. Each line is "leak:_PATTERN_", or a
	comment after "#". The pattern can be anywhere in the function (in C++, with
	its parameters), source file or module's path of any frame, the allocator's
	own included; "\*" is any text, and "^" and "$" are the ends. What hangs from
	a suppressed block is not *lost* either. The file is in UTF-8, or begins with a
	byte-order mark.

*--allocator* _PATTERN_
	Folds such functions, and what they call, into their caller: "xmalloc", or
	"zmalloc\*". Text, HTML and pprof do that anyway for the allocator's own frames
	(operator new, std::allocator, Rust's alloc), unless you give *--all*. JSON's
	*frames* are always whole.

*-f*, *--format* _FORMAT_
	One of those below. The default follows the name of the *--output* file, and
	is otherwise *text*. A name that ends in _.txt_, _.text_, _.log_ or _.out_, or
	has no ending, gets text. An ending that no format has, such as _.svg_, is refused.

# FORMATS

*text*
	A summary that fits a screen. Stacks whose shown frames are the same are one row.
	If frees have stacks, each row also says where its blocks were freed.

*folded*
	A line for each stack, outermost first, for flame graph tools:
	"main;parse;grow 4096".

*pprof*
	A gzipped profile, for *pprof -http*.

*perfetto*
	Trace-event JSON: heap counters, tracepoints and function slices on a
	timeline, with *sure* and *warnings* in its *metadata*. With *--between*, each
	stretch is a slice, with its first event's fields and stack. It cannot show a *--diff*.

*html*
	One page under 10 MB that works offline. It has the heap over time with your
	tracepoints, a flame graph top-down and bottom-up, each function's callers,
	lines and callees, and a table by any grouping. Drag on the timeline, click a
	tracepoint or choose a process, a thread or a pair of tracepoints to narrow it
	all. It then shows the options that give the same figures here. Its address
	holds the view, so it can be sent along. The page says what it had no room for.
	The trace is read several times.

*json*
	One object, with the keys below. Sizes are in bytes and times in nanoseconds.

# JSON KEYS

*version*, *measure*, *unit*, *value*
	1, and the measure's name, unit and total.

*error*
	Beside each *value* that is an estimate.

*trace*
	*path*, *begin\_ns*, *duration\_ns*, *events*, *lost\_events*, *lost\_packets*.
	With samples, also *sample\_bytes* and their number, *samples*.
	With CPU samples, *frequency*, *samples\_by\_perf* and *samples\_by\_tick*. With waits,
	*min\_wait\_ns*. With functions, the tracer's *event\_cost\_ns*.

*totals*
	Each measure, with "\_" for "-". Also *peak\_blocks*, *leaked\_blocks*,
	*lock\_waits*, *calls*, *failed\_allocations*, *foreign\_frees* (of blocks that
	the trace did not see allocated), *unjoined\_threads*,
	*kept\_bytes* (by the runtimes) and
	*suppressed\_bytes*. Only a trace with a scan has *lost*, *possibly\_lost*, *lost\_blocks* and
	*lost\_directly*. *live*, *live\_blocks* and *growth* are there with samples, or
	when *--by* asks for them.
	Only a trace that recorded them has *cpu* and *cpu\_samples*, or *wait*, *waits*,
	*unreturned\_waits* and *idle*. With resources there are *stray\_closes* and *double\_closes*, and with
	*--each* the sum of the stretches, *duration*.

*heaps*
	For each: *host*, *process*, *pid*, *heap*, *allocations*, *bytes*, *peak*,
	*peak\_elapsed\_ns*, *leaks*, *leaked\_blocks*, *ended\_in\_exec*; and *live* if the
	process did not end.

*stacks*
	Largest first: *value*, *count*, and *frames* and *end* as in
	*lttng-callstack-view*(1). Where it applies, also *event* or *heap*. With
	*--diff*, also *before* and *after*. If frees have stacks, also *freed\_by*:
	for each, *count*, *bytes*, *frames* and *end*.
	A wait has its *call*, which is "unknown" for "[unattributed]". It may have *idle*, and
	*held\_by*: for each stack that released its lock, *count*, *value*, *frames* and *end*.

*open*, *inherited*
	The resources or descriptors that are open at the end, and the descriptors that do not
	count. For each: *key*, *value*, *elapsed\_ns*, *host*, *process*, *pid*, *frames*,
	*end*, and a descriptor's *path*.

*bad\_frees*
	Only after a crash. For each thread whose last call freed a block twice, or freed
	an address that was never allocated: *kind* (*double* or *never\_allocated*), *host*,
	*process*, *pid*, *tid*, *frames* and *end*. A double free also has *allocated\_by*
	and *first\_freed\_by*, each with *frames* and *end*. The text shows the same.

*functions*
	For each: *function*, *self*, *total*, *count*.

*group\_by*, *groups*
	With *--group-by*. For each: *name*, *value*, *count*, and what applies of *module*,
	*host*, *process*, *pid*, *tid*, *thread*, a bin's *min* and *max*, *before* and *after*.

*each*
	With *--each*: *count*; and *value*, *duration\_ns* and what was recorded of
	*allocations*, *cpu\_ns* and *wait\_ns*, each with *median*, *p99* and *max*. With
	*--diff* these are changes, and *before* and *after* have the same keys. *groups* has
	the same for each row, and its *name*.

	For each of *worst*: *value*, *time\_ns*, *elapsed\_ns*, *duration\_ns*, *ended*,
	*host*, *process*, *pid*, *tid*, *thread*, *fields*, its row's *name*, and *stacks* with
	their *measure*.

*sure*
	Whether *value* can be relied on, within its *error*.

*warnings*
	For each: a *code*, such as "lost-events", a *message* and *makes\_unsure*.

*base*
	With *--diff*: the *trace*, *totals* and *heaps* of _OTHER_.

# WHEN AN ANSWER IS NOT SURE

An answer is sure if the trace shows that its source was on, and if its total agrees with
an independent one to within a twentieth. What is left over is a row such as
"[unattributed]", or a warning gives it. A limit that the leftover could tip is never
passed, even if the answer is sure.

[[ *Measure*
:[ *Is checked against*
|  *wait*
:  The kernel's account of each thread's sleep
|  *cpu*
:  Each thread's clock; and by the tick, whether the thread keeps step with it
|  *mapped*
:  The kernel's peak size of the address space
|  The heap, after *record --pid*
:  The allocator's own count of the bytes in use
|  Descriptors
:  The kernel's list at the exit

Every format says that an answer is not sure, with each cause and its cure, when that
check fails or the trace lacks its total, and when:

- events, a process or a file of the trace are missing, the recording is still
  running, or *record* was killed;
- the measure is *leaks* or *still-mapped*, and the session began after a process did
  or ended before it, or a process crashed;
- the measure is of the heap, LTTng's libc wrapper recorded it, and the program imports
  *aligned\_alloc*, *valloc*, *pvalloc* or an aligned *operator new*, or imports
  *fork* and ran without LTTng's fork wrapper;
- the measure is *lost*, and a process or a custom heap with unfreed blocks was not
  scanned, its allocator is unknown, or more than a twentieth is possibly lost;
- the measure is *growth*, and a rise is undecided. A limit that even this rise would
  not exceed still passes;
- the measure is *wait*, and a stretch of *--between* never ended;
- the measure is not *duration*, and a stretch ended in another thread, or is from
  another session and ran while *record* did not watch its process;
- the measure is *leaks* or *live* of descriptors, and a process did not exit normally;
- rows that are named by addresses are compared;
- no process recorded the events that the measure needs, or an option selects none;
- *--focus* matches no function of any recorded module. A function that exists and is
  on no stack is a sure answer;
- *--focus* or *--ignore* cannot be judged for a stack that adds to the measure,
  because the stack is cut or unknown, or a binary is missing.

An answer that is over the limit whatever is missing still counts as over it. That
holds for leaks beside a missing process, but not for leaks whose frees may be among
missing events.

# EXIT STATUS

1 if the limit of *--fail-above* is surely exceeded. 2 on an error, or if there is a
limit and the answer is not sure. Otherwise 0.

# EXAMPLES

```
lttng-callstack report trace --by leaks --fail-above 0 --suppressions known.supp
lttng-callstack report trace --between loop_start loop_end --by allocations --fail-above 0
lttng-callstack report trace --between request_start request_end --each --by bytes
lttng-callstack report trace --between loop_start loop_end --by wait --fail-above 0
lttng-callstack report trace --between job_start job_end --key id --by duration --group-by field:queue
lttng-callstack report trace --resource buffer_new buffer_free --key id --size bytes --by leaks
lttng-callstack report trace --by growth --fail-above 10M
lttng-callstack report trace --by peak --group-by thread
lttng-callstack report after --diff before --by bytes
lttng-callstack report trace -o report.html
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-record*(1), *lttng-callstack-view*(1)
