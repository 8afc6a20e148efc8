lttng-ust-callstack(7)

# NAME

lttng-ust-callstack - callstacks on LTTng-UST events

# SYNOPSIS

```
lttng add-context --userspace --type '$app.callstack:NAME'
LD_PRELOAD=liblttng-ust-callstack.so PROGRAM
```

_NAME_ is _FORM_[*\_fp*|*\_libunwind*][*\_*_DEPTH_], such as *user*, *id\_32* or
*names\_fp\_8*. Quote it, or the shell takes *$app* for a variable.

# DESCRIPTION

liblttng-ust-callstack.so is a context provider for *lttng-ust*(3). It adds the thread's
stack to each event of the channels that ask for it, and costs other channels nothing. A
filter or a trigger can use one of these contexts even if it was not added to any
channel.

Preload the provider, link with it, or dlopen it, before or after the session starts.
Until it is loaded, the context's field is empty, and a filter that uses the context
passes no event. In *LD\_PRELOAD*, list it after LTTng's wrappers.

*liblttng-ust-callstack-preload.so*, the preload library, loads the provider. It also
does the work of LTTng's libc, fork and fd wrappers, from the first constructor to the
last destructor. It can only be preloaded. *liblttng-ust-callstack-alloc.so* is another
name for it. If LTTng's wrappers are loaded too, each call is still recorded only once.

The first frame is the application's: the function that holds the tracepoint, or
the caller of the wrapped function. A function that left by a tail call has no
frame, and nor has one that was inlined.

# FORMS

*user*
	Return addresses, innermost first: "0x55d0c0a1118e 0x7f6d2f2b524a".

*id*
	A 64-bit number that identifies the stack. The stack's addresses are written
	only with its first use in each second. This is the smallest and fastest form.
	Read such a trace with *lttng-callstack*(1).

*names*
	Symbol names (mangled, in C++), from .symtab or else .dynsym:
	"parse\_header main". A frame that no symbol covers is written as in
	*modules*. So are the frames of a file that is missing, replaced or
	malformed.

*modules*
	The file's base name and the return address in that file:
	"libssl.so.3+0x3f2a1". Subtract 1 to get the line of the call from
	*addr2line*(1).

A stack that was truncated at a limit ends in "...". A stack that could not be followed
to its end, or in which a frame was guessed, ends in "?". A complete stack has neither
mark. The word "<signal>" stands for the kernel's signal frame.

_DEPTH_ is the maximum number of frames, from 1 to 1024; the default is 128. A *names*
or *modules* value is also truncated at 4000 bytes, so that it fits in a trigger's
capture. If _DEPTH_ is over 128, that limit is 32000 bytes. A filter sees only the
truncated value.

If _NAME_ is not valid, the field holds an error message that lists the valid names.
Keep to lower-case letters, digits and underscores: LTTng accepts a hyphen, and then
writes a trace that nothing can read.

# COUNTERS

The context *$app.callstack:counters* holds no stack, but the kernel's counters for the
thread: its CPU time, its time in the run queue, its page faults and its context
switches. With it, *lttng-callstack report --each* says how long the thread was running,
asleep and preempted between two tracepoints. It costs two system calls for each event,
and a read of _/proc/thread-self/schedstat_ after a context switch.

# UNWINDERS

No suffix
	The provider's own unwinder. It follows .eh\_frame, so it needs no frame
	pointers and no debug information. It is safe inside malloc, signal handlers
	and fibers. In code with no .eh\_frame it guesses by the frame pointer.

*\_fp*
	Frame pointers, from the application's first frame on. It never faults, but
	skips the callers of functions that keep no frame pointer.

*\_libunwind*
	libunwind.so.8, loaded privately. It is less safe than the other two: it takes
	the loader's lock and so can deadlock, holds file descriptors, can fault on a
	fiber or a damaged stack, and can lose frames after a dlclose. Use it to
	cross-check a stack. If a signal handler's event interrupts a capture, that
	event is unwound by the provider's own unwinder.

On architectures other than x86-64, aarch64 and armhf, libunwind unwinds every stack.

# ENVIRONMENT

These are read once, when the provider is loaded, and are ignored in a setuid program.
If a value is not valid, the provider prints one line on stderr and uses the default.

*LTTNG\_CALLSTACK\_UNWINDER*
	*auto* (the default), *fp* or *libunwind*: the unwinder for a context whose name
	has neither *\_fp* nor *\_libunwind*.

*LTTNG\_CALLSTACK\_DEPTH*
	The depth for a context whose name has no _DEPTH_.

*LTTNG\_CALLSTACK\_SAMPLE*
	A size from 1 to 1G, such as 512K. The preload library then emits
	*lttng\_ust\_callstack\_sample:\** for one allocation in that many bytes, in
	place of an event for each call. Under *record*, use *--sample*.

*LTTNG\_CALLSTACK\_DEBUG*
	If it is not empty, the provider says on stderr whether it has registered.

# EVENTS

*lttng\_ust\_callstack:\**
	These events record where each program and library is mapped, including those
	loaded by dlopen. Enable them, with the *vpid* context, so that addresses can be
	named later.

*lttng\_ust\_callstack\_heap:\**
	The blocks of custom allocators. See *lttng-ust-callstack*(3).

*lttng\_ust\_callstack\_sample:\**
	From the preload library: sampled allocations, their frees, and lists of the
	samples that are live. Enable all of them.

*lttng\_ust\_libc:\**, *lttng\_ust\_callstack\_libc:\**, *lttng\_ust\_callstack\_mmap:\**
	From the preload library: calls to the allocator, and to *mmap*(2), *munmap*(2)
	and *mremap*(2).

# SEE ALSO

*lttng-callstack*(1), *lttng-ust-callstack*(3), *lttng-add-context*(1),
*lttng-ust*(3)

In the package's documentation: recipes.md for sessions, filters and triggers,
trace-format.md for the values, and safety.md for the promise and its limits.
