/* SPDX-License-Identifier: MIT */
/*
 * One event of a trace, as the analysers see it. The reader makes the same event from a packed
 * record and from an ordinary LTTng event. The kind says which member of the union is filled in.
 */
#ifndef TOOL_MODEL_EVENT_H
#define TOOL_MODEL_EVENT_H

#include <stdbool.h>
#include <stddef.h>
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
	EVENT_WAIT, /* emitted when the wait ends */
	EVENT_LOCK_REQUEST,
	EVENT_LOCK_ACQUIRED,
	EVENT_LOCK_RELEASE,
	EVENT_FUNCTION_ENTRY,
	EVENT_FUNCTION_EXIT,
	EVENT_THREAD_CREATE,  /* of a thread that must be joined or detached */
	EVENT_THREAD_RELEASE, /* it was joined or detached */
	EVENT_UNSAFE_CALL,    /* a call that real-time code must not make */
	EVENT_FAULT,

	/*
	 * The next kinds are evidence: counts by the kernel or the allocator, against which our
	 * events are checked.
	 */
	EVENT_WAIT_BEGIN,
	EVENT_COUNTERS,
	EVENT_WAIT_ACCOUNT,
	EVENT_PHASE_PROBE,
	EVENT_MAPPING_ACCOUNT,
	EVENT_ALLOCATOR_TOTAL,
	EVENT_SCAN_FORK,
	EVENT_SCAN_DOUBT, /* its label is the allocator that the scan does not know */

	/*
	 * The remaining kinds are bookkeeping: what LTTng and the provider say about the process.
	 */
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
	EVENT_SCAN,	      /* some of the lost blocks that a scan found, or the scan's end */
	EVENT_RESTATEMENT,    /* begins or ends a list of the samples that are live */
	EVENT_RESTATED_BLOCK, /* one of those samples; if it is new, it becomes an EVENT_ALLOC */
	EVENT_OTHER_BOOKKEEPING,
	EVENT_PACKED, /* holds many records; the unpacker replaces it with them */
	/* Bookkeeping too: the resident size, and what record --resident notes. */
	EVENT_RESIDENT_SIZE,
	EVENT_PAGE_LIST,
	EVENT_PAGE_LIST_REGION,
	EVENT_PAGE_LIST_PAGES,
	EVENT_PAGE_LIST_END,
	EVENT_PAGE_LIST_FORK,
	EVENT_TRACER_MEMORY,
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

/* The packer reads these from outside, so they do not show that their thread was running. */
static inline bool event_kind_is_from_outside(enum event_kind kind)
{
	return kind >= EVENT_RESIDENT_SIZE && kind <= EVENT_PAGE_LIST_END;
}

static inline bool event_kind_is_of_heap(enum event_kind kind)
{
	return kind >= EVENT_ALLOC && kind <= EVENT_FREE;
}

static inline bool event_kind_allocates(enum event_kind kind)
{
	return kind == EVENT_ALLOC || kind == EVENT_REALLOC;
}

static inline bool event_kind_is_of_mappings(enum event_kind kind)
{
	return kind >= EVENT_MMAP && kind <= EVENT_MUNMAP;
}

/* This flag says that run_delay is known, as it is with the provider's context. */
#define COUNTERS_HAVE_DELAY (UINT64_C(1) << 32)

#define DESCRIPTOR_HEAP "fd"

/* The stack of anything that the kernel has counted but no hook has seen has this single frame. */
#define UNATTRIBUTED_FRAME "[unattributed]"

struct integer_form {
	unsigned bits;
	bool is_signed, is_hexadecimal;
};

/* Receives an event's fields. Inside an array, names are NULL. */
struct field_visitor {
	void (*number)(struct field_visitor *visitor, const char *name, const char *digits);
	void (*text)(struct field_visitor *visitor, const char *name, const char *text);
	/*
	 * Receives a value that text shows without quotes, but that JSON must quote, such as a
	 * hexadecimal number or NaN.
	 */
	void (*word)(struct field_visitor *visitor, const char *name, const char *word);
	void (*open)(struct field_visitor *visitor, const char *name, bool is_array);
	void (*close)(struct field_visitor *visitor, bool is_array);
	/* If these two are set, they receive numbers in binary, and number is not called. */
	void (*integer)(struct field_visitor *visitor, const char *name, uint64_t value,
			struct integer_form form);
	void (*real)(struct field_visitor *visitor, const char *name, double value);
	/*
	 * If this is set, it receives enumerations. The length of a sequence then also arrives as a
	 * field.
	 */
	void (*enumeration)(struct field_visitor *visitor, const char *name, const char *label,
			    uint64_t value, bool is_signed);
};

/* Which of an event's fields to visit. Callstack contexts are never visited. */
enum field_set {
	FIELDS_OF_PAYLOAD,
	FIELDS_OF_CONTEXT,
	FIELDS_OF_OTHER_CONTEXT, /* all but those that identify the process, thread and CPU */
};

struct event;
typedef void field_walker(const struct event *event, enum field_set set,
			  struct field_visitor *visitor);

/* The payload of EVENT_ALLOC, EVENT_REALLOC and EVENT_FREE. A resource counts as a block. */
struct block_event {
	/*
	 * This is 0 if the call failed. For a resource, it is a number that stands for the
	 * resource's key.
	 */
	uint64_t address;
	uint64_t size, old_address;
	uint64_t upcoming_address; /* a guess at a later event's address, for prefetching */
	float weight;		   /* how many allocations a sampled one stands for; 0 means 1 */
	bool is_sample;
	bool is_temporary; /* for the free of a sample: its thread made no other call in between */
	bool is_bad_close; /* the resource was not open */
	/* The file descriptor was open before the recording began, or is a standard stream. */
	bool is_inherited;
};

/* The payload of EVENT_MMAP, EVENT_MREMAP and EVENT_MUNMAP. */
struct mapping_event {
	uint64_t address; /* 0 if the call failed */
	uint64_t size, old_address, old_size, flags;
};

enum {
	EVENT_NUMBERS = 6
};

struct event {
	enum event_kind kind;
	uint32_t name; /* in the stack table's strings */
	int64_t time;  /* nanoseconds since 1970 */
	struct thread *thread;
	uint32_t stack; /* in the stack table */
	/*
	 * The name of a custom allocator's heap, or of the function that was called. It is a number
	 * in the stack table's strings, or 0.
	 */
	uint32_t label;

	/* Times are in nanoseconds, and sizes in bytes. */
	union {
		struct block_event block;
		struct mapping_event mapping;
		struct {
			int64_t duration; /* of the CPU time that the sample stands for */
			uint64_t source;  /* enum sample_source, or 0 for time with no sample */
		} cpu_sample;
		/* The payload of EVENT_WAIT and of the kinds EVENT_LOCK_*. */
		struct {
			uint64_t object;  /* the lock's address, or 0 */
			uint64_t error;	  /* not 0 if the lock was not acquired */
			int64_t duration; /* only of EVENT_WAIT */
		} wait;
		struct {
			uint64_t address; /* 0 for an exit that does not name its function */
			uint32_t frame;	  /* in the stack table; only of an entry */
		} function;
		uint64_t thread_handle;
		uint64_t unsafe_call_kind;
		struct {
			uint64_t is_major;
			uint64_t instruction; /* only if the rest of its stack is not known */
		} fault;
		/* What the kernel has counted for the thread since its last such event. */
		struct {
			int64_t cpu_time, run_delay;
			int64_t faults[2]; /* minor and major, without those that have events */
			int64_t sleeps;
			uint64_t flags; /* enum counters_flag, and COUNTERS_HAVE_DELAY */
		} counters;
		struct {
			int64_t asleep,
				period; /* the thread slept so long within the last period */
			uint64_t flags; /* enum account_flag */
		} wait_account;
		struct {
			uint64_t place; /* an address in the program's code */
			int64_t phase,
				tick; /* the time since the last tick, and between two ticks */
		} phase_probe;
		int64_t address_space_growth;
		struct {
			/* the bytes in use at the attach and at the detach */
			int64_t before, in_use;
			int64_t thread_cache; /* the most that one thread's cache can hold */
		} allocator_total;
		struct {
			uint64_t id, origin; /* this fork, and the fork that made the process */
		} scan_fork;
		struct {
			const uint64_t *words; /* see scan_words.h */
			size_t word_count;
			const char *failure; /* NULL until the scan ends, and empty on success */
		} scan;
		struct {
			int64_t rss, peak;
			uint64_t round; /* of the page lists that begin here, or 0 */
		} resident_size;
		struct {
			uint64_t round;
			int64_t rss, pss, buffers;
			const char *failure; /* empty if the pages could be read */
		} page_list;
		struct {
			uint64_t start;
			int64_t size, rss, pss;
			uint64_t flags; /* enum region_flag */
			const char *path;
		} region;
		struct {
			uint64_t start, size;
			const uint8_t *states; /* see page_list_format.h */
		} pages;
		struct {
			int64_t swapped, huge, hugetlb;
		} page_list_end;
		struct {
			uint64_t id, is_child;
		} page_list_fork;
		struct {
			uint64_t start, size, is_mapped;
		} tracer_memory;
		/*
		 * The reader fills most of the members above through this array. See
		 * known_events.h.
		 */
		uint64_t numbers[EVENT_NUMBERS];
	};

	/*
	 * For a block or a wait that is reported late, how long before this event it began.
	 * Otherwise this is 0.
	 */
	int64_t age;
	bool only_releases; /* a realloc or mremap whose allocation a filter left out */
	/* In a snapshot, the other streams' events of this time have been overwritten. */
	bool precedes_overlap;
	/*
	 * The provider took this event's stack. With --waits, the thread's sleep time was then
	 * checked just before the event.
	 */
	bool has_provider_stack;
	bool is_resource; /* the block is a file descriptor, or a resource of --resource */

	/* The results of the options that name fields. All are 0 without such options. */
	bool fails_field_tests, has_key;
	uint32_t group; /* in the trace's group names */
	uint64_t key;	/* pairs the event with another event of its process */

	/* Any other field of the payload or the contexts is looked up by name. See field.h. */
	field_walker *visit_fields;
	const void *fields;
};

/* Returns how many bytes the event allocates or maps. */
static inline uint64_t event_size(const struct event *event)
{
	return event_kind_is_of_heap(event->kind)	? event->block.size
	       : event_kind_is_of_mappings(event->kind) ? event->mapping.size
							: 0;
}

/*
 * Nearly every event is a "plain call": a call of malloc, free or the like by one of the program's
 * threads, which was not sampled, and whose stack is either known or absent. For speed, a report
 * passes such calls in batches, in this smaller form.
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
	event->block.address = call->address;
	event->block.size = call->size;
	event->block.old_address = call->old_address;
}

#endif
