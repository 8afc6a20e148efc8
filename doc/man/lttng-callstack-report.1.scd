lttng-callstack-report(1)

# NAME

lttng-callstack-report - sum a trace up: totals, peak, leaks and the top call stacks

# SYNOPSIS

*lttng-callstack report* [_TRACE_...] [_OPTIONS_]

# DESCRIPTION

Prints the trace's totals, the call stacks that rank highest by one measure, and a
warning for anything that makes these figures unreliable.

_TRACE_, *--output*, and the options that select events and name frames are described in
*lttng-callstack-view*(1). Those options select allocations. The free of a selected
block always counts, even if the free itself is outside the selection.

Each process has a heap of its own, and so has each custom allocator in a process. A
block that a child inherits belongs to the parent. If a process calls exec, the blocks
that it held at that moment are not leaks.

This page uses two terms:

_stretch_
	What one thread does from the first event of *--between* to the matching second
	event, such as one request or one iteration of a loop.

_sure_
	An answer is sure if the trace has all the data that the answer depends on. See
	WHEN AN ANSWER IS NOT SURE.

# MEASURES

*-b*, *--by* _MEASURE_
	Ranks the stacks by one of the measures below. The default is the first of
	*violations*, *allocations*, *cpu*, *wait*, *faults*, *time*, *lock-wait*,
	*mapped* and *events* that the trace has.

*events*
	Events of any kind.

*allocations*, *bytes*
	Successful allocations, and their sizes. A realloc is a free and an allocation.

*peak*
	The bytes that were live at the highest point of the largest heap.

*leaks*
	The bytes that were never freed, whether or not the program could still reach
	them. Blocks that a runtime keeps for itself until exit are left out, unless you
	give *--all*. The runtimes are the dynamic loader, libc, LTTng, the allocator,
	and those of C++, Rust, Fortran and OpenMP. A statically linked runtime is
	recognised by its symbols, so do not strip them.

	A thread that was never joined or detached leaks the memory that libc allocated
	for it. A trace from LTTng's own libc wrapper does not show such leaks.

	No leaks are reported for a process that was still running at the end of the
	trace, or that was recorded with *--sample* and then killed. Use *growth* for
	such a process.

*lost*
	The leaks that nothing pointed to when their process exited. A block that only
	other lost blocks point to is counted under the directly lost block that leads
	to it. For example, a lost linked list is shown in full under the stack that
	allocated its head. Selection options apply to the directly lost block. This
	needs *record --reachability*.

*possibly-lost*
	The leaks that were referred to only by a word that may not be a pointer, such
	as an address with extra high bits set. They are not counted in *lost*. See
	recording.md in the package's documentation.

*live*
	The bytes that are allocated at the end of the trace, or at *--end*. Processes
	that had exited by then are left out. If all of them had exited, this shows what
	each held at its exit.

*growth*
	How fast the live bytes grow, in bytes an hour, for the stacks that keep
	growing. The rate has a margin of error, even without *record --sample*. The
	first fifth of the recording is ignored as warm-up, and so is what a process
	frees as it exits. A full cache, and a burst that is later freed, do not count
	as growth. A rise that is levelling off, or that began late, is undecided: it is
	left out of the total, and a warning gives its rate. See sampling.md in the
	package's documentation.

*temporary*
	Blocks that were freed before their thread allocated or freed another.

*mapped*, *still-mapped*
	The bytes that were mapped at the highest point, and at the end. These need
	*record --mmap*. If the kernel's peak size of the address space is more than
	1 MiB above what the recorded calls explain, *mapped* shows the difference as
	"[unattributed]". That memory is libc's arenas, the stacks of threads, and
	libraries that were loaded later.

*resident*
	The kernel's resident size (RSS) at its peak, or at the last page list before
	*--end*. Live blocks and the program's mappings are shown by stack, files by path,
	and the other parts as rows such as "[returnable]". The summary lists the parts,
	and the cures with the bytes that each would give back. Pages that several
	processes share count once. This needs *record --resident*. See resident.md in the
	package's documentation.

*pinned*
	The free bytes in the pages that live blocks keep resident, in the same page list as
	*resident*. Each page's free bytes are divided equally among its live blocks. This
	needs *record --resident*, from the program's start and without *--sample*.

*cpu*
	CPU time, from samples. Time that no sample covers is shown as "[unsampled]".
	This needs *record --cpu*.

*wait*
	The time spent in calls that blocked. For a lock, the stack that released it is
	shown too. A call that never returned also counts. If a wait crosses *--begin*
	or *--end*, only the part inside that range counts. Sleep that the kernel
	reports, but that lies in no recorded call, is shown as "[unattributed]".

	Threads that idle in a thread pool are left out, unless you give *--all*,
	*--between*, *--focus* or *--tid*. If any thread waited for a lock, the stacks
	that slept or waited for work during half of the trace or more are marked as
	idle, and are listed last. This needs *record --waits*. See time.md in the
	package's documentation.

*violations*
	What real-time code must not do. Each row names its kind: allocation, free, lock,
	wait, system call, minor fault or major fault. *--group-by event* sums them by
	kind. What only the kernel's counters saw is shown as "[unattributed]". This
	needs *record --realtime*. See realtime.md in the package's documentation.

*faults*
	Page faults, with minor and major ones in separate rows. This needs
	*record --faults* or *record --realtime*.

*lock-wait*
	The time spent waiting for a mutex while another thread held it.
	This needs *record --locks*.

*time*
	Each function's self time and total time, minus the tracer's overhead for each
	entry and exit. This needs *record --functions*.

*duration*
	How long each stretch of *--between* took. This implies *--each*. For the
	longest stretches, the report shows the stacks where the time went, as far as
	the trace recorded that.

*stray-closes*
	Closes of a resource that was never opened, listed by the stack of the close.
	See RESOURCES.

*double-closes*
	Closes of a resource that was already closed, listed by the stack that had
	opened the resource.

# RESOURCES

*--resource* _OPEN_ _CLOSE_ *--key* _FIELD_ [*--size* _FIELD_]
	Treats two tracepoints as the allocation and the free of a resource, and reports
	on those resources instead of memory. The field of *--key* identifies a resource
	within its process. Each _OPEN_ event allocates the resource with that key, and
	each _CLOSE_ event with the same key frees it. A key that is opened twice needs
	two closes. The field of *--size* gives a resource's size; without it, each
	resource counts as 1.

	All the heap measures then apply, except *lost*. For example, *--by leaks* shows
	the resources that were never closed. With *--resource*, *--key* does not also
	pair the events of *--between*.

The file descriptors of *record --fds* are treated in the same way, as a heap named
"fd". They are never added to the figures for memory. In a trace that has both, select
the descriptors with *--heap fd*. Descriptors that were open when a process started do
not count, nor do 0, 1 and 2. *--group-by field:path* groups descriptors by the file
that they refer to.

# ESTIMATES

In a trace of *record --sample*, the heap's measures are estimates, and every format
says so. Each row and each total has an error: the true value lies within the estimate
plus or minus the error 19 times in 20. *events* is not scaled up, and counts only the
events that were recorded. Folded stacks begin with the frame "[estimates]", and pprof's
samples have the label *error*. A single chunk of *record --keep*, or a single snapshot,
is enough to estimate *live* and *leaks* for the whole heap. See sampling.md in the
package's documentation.

# OPTIONS

*-n*, *--top* _N_
	Shows the _N_ largest stacks, groups or stretches.

*-g*, *--group-by* _WHAT_
	Sums the measure by one of the following, in the text and JSON formats:

	- *thread* or *process*: the thread or process that allocated, waited or fired
	  the event. With *--by peak*, each process shows its own peak.
	- *module*, *function* or *file*: that of the call site. The call site is the
	  innermost frame outside the allocator and the standard libraries.
	- *size*: a histogram of the sizes of blocks or mappings, in powers of two.
	- *lifetime*: a histogram of the time until the free, in powers of ten, for
	  *allocations* and *bytes*.
	- *event*: the event's name.
	- *field:*_NAME_: the value of that field, or the name that *--label* gives to
	  the value. *--label* implies this grouping. With *--between*, the field is
	  taken from the event that opened the innermost stretch. The HTML format
	  supports this grouping too.

*--each*
	With *--between*, measures each stretch separately instead of summing them all,
	in the text, JSON and HTML formats. The default measure is *allocations*, or
	*duration* if the trace has no allocations. The trace is read twice. The report
	shows:

	- the number of stretches;
	- the median, 99th percentile and maximum of the measure, of the duration, and
	  of whichever of allocations, CPU time and waits were recorded;
	- the worst stretches (three, unless you give *--top*), each with its time, its
	  thread, the fields of its opening event, and its stacks;
	- for each of those, how long its thread was running, asleep and preempted. This
	  needs *record --realtime*, *record --faults* or the context *counters*.

	With *--group-by* a field, *thread*, *process* or *event*, each group of
	stretches gets a row of those figures. With *--focus*, only the stretches in
	which the function appears are counted.

	The *peak* and *leaks* of a stretch cover only the blocks that were allocated in
	that stretch. If more than 256 stretches overlap in one thread, *peak* is not
	sure. A stretch that has no closing event lasts until the end of the trace.

*--ros2*
	Like *--each*, with one stretch for each run of a ROS 2 callback, and one row
	for each callback. A row is named by its node, its topic or timer, and its
	function. See ros2.md in the package's documentation.

*--diff* _OTHER_
	Shows the change from the trace _OTHER_. Stacks are matched by function names,
	and rows by their names, so the two traces can be of different builds.

*--fail-above* _N_
	Exits with 1 if the total of the *--by* measure exceeds _N_. Exits with 2 if the
	trace cannot tell whether it does, as when events were lost or _N_ is within the
	error of an estimate. A size can end in K, M or G, and a time in ns, us, ms or
	s.

	With *--diff*, _N_ limits the increase over the other trace. With *--each*, _N_
	limits the worst stretch, and each row that exceeds _N_ is named. With both, a
	row fails if its median, 99th percentile or maximum has grown by more than _N_.

*--suppressions* _FILE_
	Ignores the leaks that match a pattern in _FILE_, as LeakSanitizer does. Each
	line is "leak:_PATTERN_", or a comment that begins with "#".

	A leak matches if the pattern occurs anywhere in the function name (in C++, with
	its parameters), the source file or the module's path of any frame, including
	the allocator's own frames. In a pattern, "\*" matches any text, "^" the start
	and "$" the end. The blocks that a suppressed block points to, directly or
	indirectly, are not *lost* either. The file must be in UTF-8, or begin with a
	byte-order mark.

	A line "violation:_PATTERN_" accepts the *violations* whose stack or called
	function matches in the same way. RealtimeSanitizer's "call-stack-contains:" and
	"function-name-matches:" are understood too.

*--allocator* _PATTERN_
	Treats the functions that match _PATTERN_, such as "xmalloc" or "zmalloc\*", as
	part of the allocator. Their frames, and those of the functions that they call,
	are hidden, so that each stack begins at their caller. The text, HTML and pprof
	formats hide the allocator's own frames anyway (operator new, std::allocator,
	Rust's alloc), unless you give *--all*. In JSON, *frames* always has every
	frame.

*-f*, *--format* _FORMAT_
	One of the formats below. By default, the extension of the *--output* file
	chooses the format, and without *--output* it is *text*. A file name that ends
	in _.txt_, _.text_, _.log_ or _.out_, or that has no extension, gets text. An
	extension that matches no format, such as _.svg_, is refused.

# FORMATS

*text*
	A summary that fits a screen. Stacks are merged into one row if the frames that
	are shown are the same. If frees have stacks, each row also says where its
	blocks were freed.

*folded*
	A line for each stack, outermost first, for flame graph tools:
	"main;parse;grow 4096".

*pprof*
	A gzipped profile, for *pprof -http*.

*perfetto*
	Trace-event JSON: heap and RSS counters, tracepoints and slices on a timeline,
	with *sure* and *warnings* in its *metadata*. With *--between*, each stretch is
	a slice, with its opening event's fields and stack, and named by its *--label*.
	This format cannot show a *--diff*.

	CPU samples and waits are slices that nest as their stacks do. In a thread with
	*--functions* or *--locks*, the samples get a second track. Beside samples or
	functions, the stretches get tracks of their own. A violation of *--realtime* is
	a slice of no length.

*ctf*
	An ordinary LTTng trace for Trace Compass, in the new directory that *--output*
	names. Open _DIRECTORY/ust_ there, and give its flame chart the function names
	in _DIRECTORY/names.txt_. Each event has its stack as text. *report* reads the
	directory back. This format cannot show a *--diff*. See _viewers.md_ in the
	manual.

*html*
	A single page of less than 10 MB, which works offline in Chromium and Firefox.
	It shows the heap and RSS over time with your tracepoints, a top-down and a bottom-up
	flame graph, each function's callers, lines and callees, and a table by any
	grouping. The table names each wait's call and the holder of its lock. A search
	keeps the stacks that hold a matching function or file. With *--diff*, the
	largest change comes first, with the amounts before and after.

	To narrow all of these views, drag on the timeline, type a time, click a
	tracepoint, or choose a process, a thread or a pair of tracepoints. The page
	then shows the *report* options that give the same figures on the command line.
	A time is widened to the page's nearest steps, of which a trace with very many
	stacks has fewer. A figure that the page cannot work out is shown as unknown:
	*growth*, for example, can be narrowed only to a process. In a trace with more
	than half a million allocations, a peak that is narrowed to less than a process
	is a lower bound.

	For a chosen pair of tracepoints, the page shows how the stretches' durations
	are spread, and lists the 20 slowest with their fields. Choose one to narrow the
	page to it. If the trace has too many pairs to rank them all, the page says so
	for the less likely ones. With *--between* or *--ros2*, the page has all that
	*--each* gives, including a row for each group or callback.

	The page's URL stores the current view, so you can send it to someone else. If
	data was left out to keep the page small, the page says so. The trace is usually
	read twice.

*json*
	One object, with the keys below. Sizes are in bytes and times in nanoseconds.

# JSON KEYS

*version*, *measure*, *unit*, *value*
	*version* is 1. The others are the name, the unit and the total of the *--by*
	measure.

*error*
	The margin of error. It appears next to each *value* that is an estimate.

*trace*
	An object with *path*, *begin\_ns*, *duration\_ns*, *events*, *lost\_events* and
	*lost\_packets*. Some options of *record* add keys:

	- *--sample*: the sampling interval *sample\_bytes*, and the number of *samples*.
	- *--cpu*: *frequency*, *samples\_by\_perf* and *samples\_by\_tick*.
	- *--waits*: *min\_wait\_ns*.
	- *--functions*: *event\_cost\_ns*, the tracer's overhead for each entry or exit.

*totals*
	An object with the total of each measure. The key is the measure's name, with
	"\_" in place of "-". It also has *peak\_blocks*, *leaked\_blocks*,
	*lock\_waits*, *calls*, *failed\_allocations*, *foreign\_frees* (frees of blocks
	whose allocation is not in the trace), *unjoined\_threads*, *kept\_bytes* (kept
	by runtimes until exit) and *suppressed\_bytes*. These keys appear only in some
	reports:

	- With *record --reachability*: *lost*, *possibly\_lost*, *lost\_blocks* and
	  *lost\_directly*.
	- With *record --sample*, or when *--by* asks for them: *live*, *live\_blocks*
	  and *growth*.
	- With *record --cpu*: *cpu* and *cpu\_samples*.
	- With *record --waits*: *wait*, *waits*, *unreturned\_waits* and *idle*.
	- With *record --faults*: *faults*, *minor\_faults* and *major\_faults*.
	- With *record --realtime*: those, *violations* and *suppressed\_violations*.
	- With resources or file descriptors: *stray\_closes* and *double\_closes*.
	- With *--by resident* or *--by pinned*: *resident* and *pinned*.
	- With *--each*: *duration*, the sum of the durations of all stretches.

*heaps*
	An array with an object for each heap: *host*, *process*, *pid*, *heap*,
	*allocations*, *bytes*, *peak*, *peak\_elapsed\_ns*, *leaks*, *leaked\_blocks*
	and *ended\_in\_exec*. If the process did not end, the object also has *live*.

*rss*
	An array with an object for each process whose RSS was read: *pid*, *process*,
	*peak*, *peak\_elapsed\_ns*, and the latest reading as *last* and
	*last\_elapsed\_ns*.

*resident*
	With *--by resident* or *--by pinned*, an object with the bytes of each part:
	*live*, *pinned*, *returnable*, *mapped*, *stacks*, *files*, *tracer* and
	*unexplained*. If not every block is known, it also has *undivided*, and a part
	that cannot be known is null.

*page\_list*
	An object that appears with *resident*. *total* is the sum of the parts, *rss* is
	the sum of the RSS of the *processes*, and *elapsed\_ns* is the time. *swapped*,
	*huge* and *hugetlb* are the bytes in swap, in transparent huge pages and in
	reserved huge pages. The arrays *unknown* and *partial* name the parts that are
	not known, and those that may be too small. Each of the *cures* has *code*,
	*bytes* and *message*. Each of the *files* has *path* and *bytes*.

*stacks*
	An array with an object for each stack, largest first. Each has *value*,
	*count*, *frames* and *end*. The last two are described in
	*lttng-callstack-view*(1). A stack can also have:

	- *event* or *heap*: the name of the event or of the custom heap, where one
	  applies.
	- *before* and *after*: with *--diff*, the value in each trace.
	- *freed\_by*: if frees were recorded with stacks, an array of the stacks that
	  freed these blocks. Each has *count*, *bytes*, *frames* and *end*.
	- *call*: with *--by wait*, the function that blocked. It is "unknown" for
	  "[unattributed]". With *--by violations*, the function that was called.
	- *kind*: with *--by violations* or *--by faults*, the kind of these events.
	- *idle*: with *--by wait*, true if the stack is marked as idle.
	- *held\_by*: with *--by wait*, an array of the stacks that released the lock.
	  Each has *count* (the number of waits), *value* (the time waited), *frames*
	  and *end*.

*open*, *inherited*
	Two arrays. *open* lists the resources or file descriptors that are open at the
	end. *inherited* lists the open descriptors that do not count as leaks, such as
	those that a process began with. Each entry has *key*, *value*, *elapsed\_ns*,
	*host*, *process*, *pid*, *frames* and *end*. A descriptor also has *path*.

*bad\_frees*
	An array that appears only after a crash. It has an object for each thread whose
	last call freed a block twice, or freed an address that was never allocated. The
	keys are *kind* (*double* or *never\_allocated*), *host*, *process*, *pid*,
	*tid*, *frames* and *end*. A double free also has *allocated\_by* and
	*first\_freed\_by*, each with *frames* and *end*. The text format shows these
	frees too.

*functions*
	An array with an object for each function: *function*, *self*, *total* and
	*count*.

*group\_by*, *groups*
	These appear with *--group-by*. *group\_by* names the grouping, and *groups* is
	an array. Each group has *name*, *value* and *count*. Depending on the grouping,
	it also has *module*, *host*, *process*, *pid*, *tid*, *thread*, or the *min*
	and *max* of a histogram's bin. With *--diff*, it has *before* and *after*.

*each*
	An object that appears with *--each*. *count* is the number of stretches.
	*value* and *duration\_ns* are objects with *median*, *p99* and *max*. So are
	*allocations*, *cpu\_ns* and *wait\_ns*, if they were recorded. With *--diff*,
	all these figures are changes, and the objects *before* and *after* hold the
	same keys for each trace. With *--group-by*, the array *groups* has the same
	keys for each row, and the row's *name*.

	The array *worst* lists the worst stretches. Each has *value*, *time\_ns*,
	*elapsed\_ns*, *duration\_ns*, *ended*, *host*, *process*, *pid*, *tid*,
	*thread*, *fields*, the *name* of its row, *stacks*, and the *measure* by which
	those stacks are ranked. If the trace has the threads' counters, each also has
	*split*. That object has *running\_ns*, *asleep\_ns*, *preempted\_ns* and
	*undetermined\_ns*, which add up to the duration, and the *stacks* of the waits.

*sure*
	True if *value* can be relied on, within its *error*.

*warnings*
	An array. Each warning has a *code*, such as "lost-events", a *message*, and the
	boolean *makes\_unsure*.

*base*
	With *--diff*, an object with the *trace*, *totals*, *heaps*, *rss*, *resident* and
	*page\_list* of _OTHER_.

# WHEN AN ANSWER IS NOT SURE

A total of zero could mean that nothing happened, or that nothing was recorded. So
*report* calls an answer sure only if the trace shows that the necessary events were
enabled. For the measures in the table below, the total must also agree with an
independent total to within 5%.

The difference between the two totals is shown as a row such as "[unattributed]", or in
a warning. Even if the answer is sure, *--fail-above* exits with 2 when the result
depends on that difference. For example, 100 ms of recorded waits and 3 ms of
unattributed sleep can neither pass nor fail a limit of 102ms.

[[ *Measure*
:[ *Is checked against*
|  *wait*
:  The kernel's scheduler statistics for each thread
|  *cpu*
:  Each thread's CPU clock
|  *violations*, *faults*
:  The kernel's counts of each thread's page faults and sleeps
|  *mapped*
:  The kernel's peak size of the address space
|  The heap, after *record --pid*
:  The allocator's own count of the bytes in use
|  File descriptors
:  The kernel's list of open descriptors at exit

If that check fails, or the trace lacks the independent total, every format says that
the answer is not sure, and gives the cause and a cure. The answer is also not sure in
these cases:

- Events, a process or a file of the trace are missing, the recording is still running,
  or *record* was killed.
- The measure is *leaks* or *still-mapped*, and the session began after a process
  started, the session ended before a process did, or a process crashed.
- The measure is about the heap, and was recorded by LTTng's libc wrapper, and the
  program may make calls that the wrapper misses. That is so if the program imports
  *aligned\_alloc*, *valloc*, *pvalloc* or an aligned *operator new*, or if it imports
  *fork* and ran without LTTng's fork wrapper.
- The measure is *lost*, and a process or a custom heap with unfreed blocks was not
  scanned, or the scan does not know the process's allocator, or the possibly lost bytes
  are more than 5% of the lost bytes.
- The measure is *growth*, and a rise is undecided. *--fail-above* still passes if the
  total stays within the limit even with that rise added.
- The measure is *cpu*, the samples came from the kernel's tick, and a thread ran in
  step with the tick. See time.md in the package's documentation.
- The measure is *resident* or *pinned*, and a process's pages could not be read, or RSS
  was more than 5% higher between two page lists.
- The measure is *pinned*, and the heap changed by more than 5% during the page list.
- The measure is *wait*, and a stretch of *--between* never ended.
- The measure is not *duration*, and a stretch ended in another thread than it began in.
- The measure is not *duration*, and a stretch from another session's trace ran while
  *record* was not recording its process.
- The measure is *leaks* or *live* of file descriptors, and a process did not exit
  normally.
- *--diff* compares rows that have only an address for a name, such as ROS 2 callbacks
  whose names are not in the trace.
- No process recorded the events that the measure needs, or an option selects no event.
- *--focus* matches no function of any recorded module, which suggests a typing mistake.
  If the function exists but is on no stack, the answer is a sure zero.
- *report* cannot tell whether *--focus* or *--ignore* matches a stack that adds to the
  measure, because the stack is truncated or unknown, or a binary is missing.

Even when the answer is not sure, *--fail-above* exits with 1 if the missing data could
only raise a total that is above the limit already. For example, if one whole process is
missing and the others leak more than the limit, the exit status is 1. If events were
lost instead, it is 2, because the lost events may include the frees of those blocks.

# EXIT STATUS

1 if the limit of *--fail-above* is certainly exceeded. 2 on an error, or if *report*
cannot tell whether the limit is exceeded. Otherwise 0.

# EXAMPLES

```
lttng-callstack report trace --by leaks --fail-above 0 --suppressions known.supp
lttng-callstack report trace --between loop_start loop_end --by violations --fail-above 0
lttng-callstack report trace --between request_start request_end --each --by bytes
lttng-callstack report trace --between job_start job_end --key id --by duration --group-by field:queue
lttng-callstack report trace --resource buffer_new buffer_free --key id --size bytes --by leaks
lttng-callstack report trace --by growth --fail-above 10M
lttng-callstack report trace --by peak --group-by thread
lttng-callstack report after --diff before --by bytes
lttng-callstack report trace -o report.html
```

# SEE ALSO

*lttng-callstack*(1), *lttng-callstack-record*(1), *lttng-callstack-view*(1)
