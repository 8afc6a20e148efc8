lttng-ust-callstack(3)

# NAME

lttng-ust-callstack - capture stacks, and report custom allocators and changed code

# SYNOPSIS

```
#include <lttng/ust-callstack.h>

size_t lttng_ust_callstack_capture(uintptr_t *addresses,
        size_t capacity, enum lttng_ust_callstack_end *end);
size_t lttng_ust_callstack_capture_context(const void *ucontext,
        uintptr_t *addresses, size_t capacity,
        enum lttng_ust_callstack_end *end);

void lttng_ust_callstack_alloc(const char *heap, const void *block,
        size_t size);
void lttng_ust_callstack_free(const char *heap, const void *block);

void lttng_ust_callstack_code_changed(const void *start, size_t size);
```

From C or C++, build with *pkg-config --cflags --libs lttng-ust-callstack*. A program
that links this library also provides the contexts of *lttng-ust-callstack*(7), without
*LD\_PRELOAD*.

# CAPTURING

*lttng\_ust\_callstack\_capture*() stores the calling thread's return addresses,
innermost first, and returns how many it stored, which is at most _capacity_. The first
address is in the function that called *lttng\_ust\_callstack\_capture*(). The entries
after the returned ones may be overwritten too, up to _capacity_. The function needs no
session and no frame pointers.

*lttng\_ust\_callstack\_capture\_context*() does the same for the code that a signal
interrupted. _ucontext_ is the third argument of an *SA\_SIGINFO* handler that is
still running on this thread. The first entry is the interrupted instruction.

The entry *LTTNG\_UST\_CALLSTACK\_SIGNAL* stands for the kernel's signal frame. The
entry after it is the interrupted instruction, not a return address.

Unless _end_ is NULL, both functions store one of these values there:

*LTTNG\_UST\_CALLSTACK\_COMPLETE*
	The stack reached its outermost frame.

*LTTNG\_UST\_CALLSTACK\_CUT*
	The stack has more than _capacity_ frames.

*LTTNG\_UST\_CALLSTACK\_UNSURE*
	The stack could not be followed further, or rests on a guess.

On x86-64, aarch64 and armhf both functions are async-signal-safe from the first call:
they take no lock, allocate nothing and preserve errno. On other architectures they use
libunwind, and are not async-signal-safe.

# CUSTOM ALLOCATORS

Call *lttng\_ust\_callstack\_alloc*() after a block is reserved, and
*lttng\_ust\_callstack\_free*() before it can be handed out again. They fire
lttng\_ust\_callstack\_heap:alloc and :free, with stacks that start in the calling
function. While no session records the event, each call costs one well-predicted branch.

_heap_ names the allocator. The string is copied at once, and must not be NULL.
*lttng-callstack-report*(1) treats each name as a separate heap, apart from malloc's. A
NULL _block_ is a failed allocation, or a free of nothing.

Both are thread-safe, and as safe in a signal handler as any tracepoint.

# GENERATED CODE

*lttng\_ust\_callstack\_code\_changed*() tells the unwinder that the code in a range was
unloaded or rewritten other than by *dlclose*(3). Call it after the change and before
new code runs there. It is async-signal-safe. It empties all of the unwinder's caches,
whatever the range, so report a batch of changes with one call. A _size_ of 0 does
nothing.

The unwinder can continue through generated code only if that code keeps a frame
pointer. Such a stack ends as *LTTNG\_UST\_CALLSTACK\_UNSURE*.

# EXAMPLES

These are in the examples directory of the package's documentation.

*backtrace.c*
	Prints its own stack.

*crash.c*
	Prints the stack of a crash, from the handler.

*own\_field.c*
	Puts a stack in a tracepoint field of its own.

*pool.c*
	Reports the blocks of a pool.

*jit.c*
	Generates code twice at one address.

# SEE ALSO

*lttng-ust-callstack*(7), *lttng-callstack*(1), *backtrace*(3)
