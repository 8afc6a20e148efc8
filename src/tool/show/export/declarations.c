/* SPDX-License-Identifier: MIT */
#include "tool/show/export/declarations.h"

#include "protocol/events/heap_call.h"
#include "protocol/events/realtime_events.h"

/* clang-format off */
#define FORM_OF_BLOCK MADE_HEXADECIMAL
#define FORM_OF_OLD_BLOCK MADE_HEXADECIMAL
#define FORM_OF_SIZE MADE_UNSIGNED
#define FORM_OF_COUNT MADE_UNSIGNED
#define FORM_OF_ALIGNMENT MADE_UNSIGNED
#define FORM_OF_ERROR MADE_SIGNED
#define FIELD(name, meaning) { #name, 0, FORM_OF_##meaning },

static const struct declared_event {
	enum event_kind kind;
	const char *name;
	struct made_field fields[5];
} declared_events[] = {
	{ EVENT_ALLOC, LIBC_PROVIDER "malloc", { MALLOC_FIELDS(FIELD) } },
	{ EVENT_FREE, LIBC_PROVIDER "free", { FREE_FIELDS(FIELD) } },
	{ EVENT_ALLOC, LIBC_PROVIDER "calloc", { CALLOC_FIELDS(FIELD) } },
	{ EVENT_REALLOC, LIBC_PROVIDER "realloc", { REALLOC_FIELDS(FIELD) } },
	{ EVENT_ALLOC, LIBC_PROVIDER "memalign", { MEMALIGN_FIELDS(FIELD) } },
	{ EVENT_ALLOC, LIBC_PROVIDER "posix_memalign", { POSIX_MEMALIGN_FIELDS(FIELD) } },
	{ EVENT_MMAP, "lttng_ust_callstack_mmap:mmap",
	  { FIELD(length, SIZE) FIELD(flags, SIZE) FIELD(ptr, BLOCK) } },
	{ EVENT_THREAD_CREATE, "lttng_ust_callstack_thread:create", { FIELD(handle, BLOCK) } },
	{ EVENT_UNSAFE_CALL, REALTIME_PROVIDER ":call",
	  { { "call", 0, MADE_EMPTY_TEXT }, FIELD(kind, SIZE) } },
	{ EVENT_FAULT, REALTIME_PROVIDER ":fault", { FIELD(is_major, SIZE) } },
};

/* This tells report that our recorder, and not LTTng's wrapper, saw the calls. */
static const struct declared_event own_free =
	{ EVENT_FREE, OWN_LIBC_PROVIDER "free", { FREE_FIELDS(FIELD) } };
/* clang-format on */

static void declare(struct export_stream *stream, const struct declared_event *declared)
{
	struct process process = { .key.host = "" };
	struct thread thread = { .process = &process };
	const struct event event = event_with_fields(
		&(struct event){ .thread = &thread },
		string_pool_add(&stream->trace->stacks->strings, declared->name), declared->fields);

	if (trace_has(stream->trace, declared->kind))
		export_stream_add(stream, &event, NULL);
}

void export_declare_events(struct export_stream *stream, bool has_libc_events)
{
	export_stream_switch(stream, DECLARING_STREAM);
	for (size_t i = 0; i < ARRAY_SIZE(declared_events); i++) {
		/* A sampled heap has no such events, and must not look empty in Trace Compass. */
		if (has_libc_events || !event_kind_is_of_heap(declared_events[i].kind))
			declare(stream, &declared_events[i]);
	}
	if (has_libc_events && stream->trace->has_late_frees)
		declare(stream, &own_free);
}
