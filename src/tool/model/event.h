/* SPDX-License-Identifier: MIT */
/* One event of a trace, as the analyses see it. */
#ifndef TOOL_MODEL_EVENT_H
#define TOOL_MODEL_EVENT_H

#include <stdbool.h>
#include <stdint.h>

enum event_kind {
	EVENT_TRACEPOINT, /* the user's own, or the kernel's */
	EVENT_ALLOC,
	EVENT_REALLOC,
	EVENT_FREE,
	EVENT_MMAP,
	EVENT_MREMAP,
	EVENT_MUNMAP,
	EVENT_CPU_SAMPLE,
	EVENT_WAIT, /* at its end */
	EVENT_LOCK_REQUEST,
	EVENT_LOCK_ACQUIRED,
	EVENT_LOCK_RELEASE,
	EVENT_FUNCTION_ENTRY,
	EVENT_FUNCTION_EXIT,
	EVENT_THREAD_CREATE,  /* of a thread that must be joined or detached */
	EVENT_THREAD_RELEASE, /* it was joined or detached */

	/* Evidence: what the other events are checked against, and what no one asks for by itself.
	 */
	EVENT_WAIT_BEGIN,
	EVENT_WAIT_ACCOUNT,    /* size is the time asleep, within the last old_size nanoseconds */
	EVENT_PHASE_PROBE,     /* address is the place, size the phase and old_size the tick */
	EVENT_MAPPING_ACCOUNT, /* size is the growth of the address space */
	EVENT_ALLOCATOR_TOTAL, /* old_size and size are the bytes in use; flags, a thread's cache */
	EVENT_SCAN_FORK,       /* address is its id, and old_address that of the process's origin */
	EVENT_SCAN_DOUBT,      /* heap is the allocator */

	/* Bookkeeping: what LTTng and the provider say about the process. */
	EVENT_PROCESS,
	EVENT_PROCESS_END,
	EVENT_MODULE,
	EVENT_DUMP_START,
	EVENT_DUMP_END,
	EVENT_DUMP_NAME,
	EVENT_DUMP_MODULE,
	EVENT_LIBRARY_LOAD,
	EVENT_LIBRARY_UNLOAD,
	EVENT_BUILD_ID,
	EVENT_THREAD_NAME,
	EVENT_SCAN,	      /* some of its lost blocks, or its end */
	EVENT_RESTATEMENT,    /* its beginning, which alone has an interval, or its end */
	EVENT_RESTATED_BLOCK, /* one that is news to the reader becomes an EVENT_ALLOC */
	EVENT_OTHER_BOOKKEEPING,
	EVENT_PACKED, /* the packer's, which never get past the unpacker */
	EVENT_KIND_COUNT
};

_Static_assert(EVENT_KIND_COUNT <= 64, "sets of kinds have 64 bits");

#define KIND_BIT(kind) (UINT64_C(1) << (kind))

static inline bool event_kind_is_evidence(enum event_kind kind)
{
	return kind >= EVENT_WAIT_BEGIN && kind < EVENT_PROCESS;
}

static inline bool event_kind_is_bookkeeping(enum event_kind kind)
{
	return kind >= EVENT_PROCESS;
}

#define DESCRIPTOR_HEAP "fd"

/* The one frame of what the kernel has counted, and no hook has seen. */
#define UNATTRIBUTED_FRAME "[unattributed]"

struct integer_form {
	unsigned bits;
	bool is_signed, is_hexadecimal;
};

/* Receives an event's fields. Inside an array, names are NULL. */
struct field_visitor {
	void (*number)(struct field_visitor *visitor, const char *name, const char *digits);
	void (*text)(struct field_visitor *visitor, const char *name, const char *text);
	/* A value that needs no quotes for people, but is no number in JSON: hexadecimal, NaN. */
	void (*word)(struct field_visitor *visitor, const char *name, const char *word);
	void (*open)(struct field_visitor *visitor, const char *name, bool is_array);
	void (*close)(struct field_visitor *visitor, bool is_array);
	/* If these are set, they get the numbers, unspelled. */
	void (*integer)(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form);
	void (*real)(struct field_visitor *visitor, const char *name, double value);
	/* If this is set, it gets an enumeration's value too, and each sequence's length is a
	 * field. */
	void (*enumeration)(struct field_visitor *visitor, const char *name, const char *label,
			    uint64_t value, bool is_signed);
};

/* The contexts that a visitor gets are all but the call stacks. */
enum field_set {
	FIELDS_OF_PAYLOAD,
	FIELDS_OF_CONTEXT,
	FIELDS_OF_OTHER_CONTEXT, /* without those that tell the process, the thread and the CPU */
};

struct event;
typedef void field_walker(const struct event *event, enum field_set set,
			  struct field_visitor *visitor);

struct event {
	enum event_kind kind;
	uint32_t name; /* in the stack table's strings */
	int64_t time;  /* nanoseconds since 1970 */
	struct thread *thread;
	uint32_t stack; /* in the stack table */

	uint64_t address; /* the block, mapping, mutex, function or thread; 0 if the call failed */
	uint64_t size;	  /* in bytes, or for a CPU sample or a wait in nanoseconds */
	uint64_t old_address;
	uint64_t old_size;
	uint64_t flags;
	float weight;	      /* how many allocations a sampled one stands for; 0 is read as 1 */
	uint32_t heap;	      /* in the strings: a custom allocator, or the call that waited */
	uint32_t function;    /* the frame that a function entry enters */
	const uint64_t *lost; /* size words: each lost block, and with bit 0 set those it holds */
	const char *failure;  /* at the end of a scan; empty if it was made */

	uint64_t upcoming_address; /* a guess at a later event's, to prefetch by */
	int64_t age;	    /* of a restated block or wait, which began this long before; else 0 */
	bool is_sample;	    /* the flags of its free say whether it was temporary */
	bool only_releases; /* a realloc that a filter on the allocations left out */
	bool precedes_overlap;	 /* other streams had been overwritten at this time */
	bool has_provider_stack; /* so with --waits, its thread's account was checked just before */
	/* An open or a close, not of memory. Its address is never 0, and stands for its key. */
	bool is_resource;
	bool is_bad_close; /* of what was not open */
	bool is_inherited; /* it was open before the recording, or is a standard stream */

	/* What the options that name fields make of the event. All are 0 without such options. */
	bool fails_field_tests, has_key;
	uint32_t group; /* in the recording's group names */
	uint64_t key;	/* that pairs it with another event of its process */

	field_walker *visit_fields;
	const void *fields;
};

/*
 * What nearly every event is: a call of malloc's family by one of the program's threads, which has
 * a known stack or none, was not sampled, and has nothing else to tell.
 */
struct plain_call {
	int64_t time;
	struct thread *thread;
	uint64_t address, size, old_address;
	uint32_t stack, name;
	enum event_kind kind;
};

static inline void event_set_call(struct event *event, const struct plain_call *call)
{
	event->kind = call->kind;
	event->name = call->name;
	event->time = call->time;
	event->thread = call->thread;
	event->stack = call->stack;
	event->address = call->address;
	event->size = call->size;
	event->old_address = call->old_address;
}

#endif
