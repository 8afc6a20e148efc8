/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/packed_layouts.h"

#include <string.h>

#include "common/format/context_name.h"
#include "protocol/events/packed_sources.h"
#include "tool/model/process.h"
#include "tool/read/decode/field_text.h"

enum {
	MOST_CALL_FIELDS = 4
};

enum call_value {
	CALL_BLOCK,
	CALL_SIZE,
	CALL_EXTRA,
	CALL_ERROR,
};

struct call_field {
	const char *name;
	enum call_value value;
	bool is_pointer;
};

/* clang-format off */
#define VALUE_OF_BLOCK CALL_BLOCK, true
#define VALUE_OF_OLD_BLOCK CALL_EXTRA, true
#define VALUE_OF_SIZE CALL_SIZE, false
#define VALUE_OF_COUNT CALL_EXTRA, false
#define VALUE_OF_ALIGNMENT CALL_EXTRA, false
#define VALUE_OF_ERROR CALL_ERROR, false
#define UNPACKED(name, meaning) { #name, VALUE_OF_##meaning },

static const struct {
	const char *name;
	struct call_field fields[MOST_CALL_FIELDS + 1];
} call_events[HEAP_EVENT_COUNT] = {
	[HEAP_FREE] = { "lttng_ust_libc:free", { FREE_FIELDS(UNPACKED) } },
	[HEAP_MALLOC] = { "lttng_ust_libc:malloc", { MALLOC_FIELDS(UNPACKED) } },
	[HEAP_CALLOC] = { "lttng_ust_libc:calloc", { CALLOC_FIELDS(UNPACKED) } },
	[HEAP_REALLOC] = { "lttng_ust_libc:realloc", { REALLOC_FIELDS(UNPACKED) } },
	[HEAP_MEMALIGN] = { "lttng_ust_libc:memalign", { MEMALIGN_FIELDS(UNPACKED) } },
	[HEAP_POSIX_MEMALIGN] = { "lttng_ust_libc:posix_memalign", { POSIX_MEMALIGN_FIELDS(UNPACKED) } },
	[HEAP_OTHER_FREE] = { "lttng_ust_callstack_libc:free", { FREE_FIELDS(UNPACKED) } },
	[HEAP_OTHER_MALLOC] = { "lttng_ust_callstack_libc:malloc", { MALLOC_FIELDS(UNPACKED) } },
	[HEAP_OTHER_MEMALIGN] = { "lttng_ust_callstack_libc:memalign", { MEMALIGN_FIELDS(UNPACKED) } },
};

#define CALLS ((1U << HEAP_EVENT_COUNT) - 1)
#define KIND(type) (UINT64_C(1) << (FIRST_EVENT_KIND + RECORDED_##type))
#define RELEASES (1U << HEAP_FREE | 1U << HEAP_OTHER_FREE | KIND(THREAD_RELEASE) | KIND(MUNMAP) | \
		  KIND(SAMPLE_FREE) | KIND(LOCK_RELEASE))

/* The kinds of records that each of the packer's events declares. */
static const struct {
	const char *name;
	uint64_t kinds;
} declarations[] = {
	{ PACKED_RECORDS, KIND(PROCESS) | KIND(PROCESS_END) | KIND(MODULE) | KIND(THREAD_NAME) |
				  KIND(RESIDENT_SIZE) },
	{ PACKED_FORMAT2_CALLS, CALLS },
	{ SOURCE_OF_CALLS, CALLS | KIND(THREAD_CREATE) | KIND(THREAD_RELEASE) | KIND(ALLOCATOR_TOTAL) },
	{ SOURCE_OF_SAMPLES, KIND(SAMPLE_ALLOC) | KIND(SAMPLE_FREE) | KIND(RESTATE_BEGIN) |
			 KIND(SAMPLE_LIVE) | KIND(RESTATE_END) | KIND(ALLOCATOR_TOTAL) },
	{ SOURCE_OF_MAPPINGS, KIND(MMAP) | KIND(MUNMAP) | KIND(MREMAP) | KIND(MAPPING_ACCOUNT) },
	{ SOURCE_OF_CPU, KIND(TIME_SETTINGS) | KIND(CPU_SAMPLE) | KIND(CPU_UNSAMPLED) | KIND(PHASE_PROBE) },
	{ SOURCE_OF_WAITS, KIND(TIME_SETTINGS) | KIND(WAIT) | KIND(LOCK_RELEASE) | KIND(WAIT_BEGIN) |
		       KIND(WAIT_ACCOUNT) },
	{ SOURCE_OF_FAULTS, KIND(FAULT) | KIND(LATE_FAULT) | KIND(COUNTERS) | KIND(COUNTERS_UNCHANGED) },
	{ SOURCE_OF_REALTIME, KIND(UNSAFE_CALL) },
	{ SOURCE_OF_SCAN, KIND(SCAN_LOST) | KIND(SCAN_END) | KIND(SCAN_FORK) | KIND(SCAN_DOUBT) },
	{ SOURCE_OF_DESCRIPTORS, KIND(FD_OPEN) | KIND(FD_CLOSE) | KIND(FD_FOUND) | KIND(FD_CHECKED) },
	{ SOURCE_OF_PAGE_LISTS, KIND(PAGE_LIST) | KIND(PAGE_LIST_REGION) | KIND(PAGE_LIST_PAGES) | KIND(PAGE_LIST_END) |
				      KIND(PAGE_LIST_FORK) | KIND(TRACER_MEMORY) },
};
/* clang-format on */

_Static_assert(RECORD_KIND_COUNT <= 64, "sets of kinds have 64 bits");

/* The fields that the tracepoint of a live sample has after those of its description. */
static const struct member live_stack[] = { { "stack_end", MEMBER_INTEGER },
					    { "frames", MEMBER_NUMBERS } };

bool declares_packed_records(const struct channel_layout *packed)
{
	vector_for_each(layout, &packed->events) {
		if (layout->kind == EVENT_PACKED && layout->roles >> ROLE_BYTES & 1)
			return true;
	}
	return false;
}

static const char *name_of_kind(unsigned kind)
{
	return kind < FIRST_EVENT_KIND ? call_events[kind].name
				       : recorded_descriptions[kind - FIRST_EVENT_KIND].name;
}

static enum unpacked_channel channel_of_kind(unsigned kind, bool has_stack)
{
	if (event_kind_is_bookkeeping(known_event_find(name_of_kind(kind))->kind))
		return CHANNEL_OF_BOOKKEEPING;
	if (kind >= FIRST_EVENT_KIND && !recorded_descriptions[kind - FIRST_EVENT_KIND].has_stack)
		return CHANNEL_WITHOUT_STACKS;
	return !has_stack && RELEASES >> kind & 1 ? CHANNEL_WITHOUT_STACKS : CHANNEL_WITH_STACKS;
}

static enum member_type type_of_field(const struct recorded_field *field)
{
	return field->type == RECORDED_TEXT    ? MEMBER_TEXT
	       : field->type == RECORDED_BYTES ? MEMBER_BYTES
	       : field->type == RECORDED_WORDS ? MEMBER_NUMBERS
					       : MEMBER_INTEGER;
}

static void declare(struct channel_layout *channel, unsigned kind)
{
	member_list payload = { 0 };

	if (kind < FIRST_EVENT_KIND) {
		for (const struct call_field *field = call_events[kind].fields; field->name;
		     field++)
			vector_push(&payload, (struct member){ field->name, MEMBER_INTEGER });
	} else {
		for (const struct recorded_field *field =
			     recorded_descriptions[kind - FIRST_EVENT_KIND].fields;
		     field->name; field++)
			vector_push(&payload, (struct member){ field->name, type_of_field(field) });
	}
	for (size_t i = 0; UINT64_C(1) << kind == KIND(SAMPLE_LIVE) && i < ARRAY_SIZE(live_stack);
	     i++)
		vector_push(&payload, live_stack[i]);
	channel_layout_add_event(channel, kind, name_of_kind(kind), &payload);
	vector_deinit(&payload);
	for (int role = 0; role < ROLE_LIMIT; role++)
		channel->events.items[channel->events.count - 1].places[role] = 2 * role;
}

static void add_channel(struct packed_layouts *layouts, enum unpacked_channel which, uint64_t kinds,
			const char *host, const struct source_listener *listener)
{
	struct member contexts[] = { { "vpid", MEMBER_INTEGER },
				     { "vtid", MEMBER_INTEGER },
				     { "pid_ns", MEMBER_INTEGER },
				     { "procname", MEMBER_TEXT },
				     { CONTEXT_FIELD_PREFIX "id", MEMBER_VARIANT } };
	struct channel_layout *channel = channel_layout_create(
		&(member_list){ .items = contexts,
				.count = ARRAY_SIZE(contexts) - (which != CHANNEL_WITH_STACKS) });

	layouts->channels[which] = channel;
	channel->host = host;
	channel->is_unpacked = true;
	for (unsigned kind = 0; kind < RECORD_KIND_COUNT; kind++) {
		if (kinds >> kind & 1 &&
		    (channel_of_kind(kind, false) == which || channel_of_kind(kind, true) == which))
			declare(channel, kind);
	}
	if (!channel->events.count || !listener->channel(listener->data, channel))
		return;
	for (unsigned kind = 0; kind < RECORD_KIND_COUNT; kind++) {
		uint32_t number = hash_map_get(&channel->events_by_id, kind);

		for (int has_stack = 0; number && has_stack < 2; has_stack++) {
			if (channel_of_kind(kind, has_stack) == which)
				layouts->routes[kind][has_stack] =
					(struct record_route){ channel,
							       &channel->events.items[number - 1] };
		}
	}
	if (which != CHANNEL_OF_BOOKKEEPING)
		layouts->columns_needed = COLUMN_COUNT;
	else if (!layouts->columns_needed)
		layouts->columns_needed = layouts->has_samples ? COLUMN_SHAPES : COLUMN_STACKS;
}

void packed_layouts_init(struct packed_layouts *layouts, const struct channel_layout *packed,
			 const struct source_listener *listener)
{
	uint64_t kinds = 0;

	*layouts = (struct packed_layouts){ 0 };
	vector_for_each(layout, &packed->events) {
		for (size_t i = 0; i < ARRAY_SIZE(declarations); i++) {
			if (strcmp(layout->name, declarations[i].name) != 0)
				continue;
			kinds |= declarations[i].kinds;
			layouts->has_sources |= !(layout->roles >> ROLE_BYTES & 1);
		}
	}
	layouts->has_samples = kinds & KIND(SAMPLE_LIVE);
	for (int which = 0; which < UNPACKED_CHANNEL_COUNT; which++)
		add_channel(layouts, which, kinds, packed->host, listener);
}

void packed_layouts_deinit(struct packed_layouts *layouts)
{
	for (int which = 0; which < UNPACKED_CHANNEL_COUNT; which++)
		channel_layout_destroy(layouts->channels[which]);
}

/* Gives a value for each member that declare has listed. */
static void list_values(const struct unpacked_fields *fields, struct plain_value *ret)
{
	const struct recorded_event *event = &fields->storage.event;
	const uint64_t *number = event->numbers;

	for (const struct recorded_field *field = recorded_descriptions[event->type].fields;
	     field->name; field++) {
		if (field->type == RECORDED_TEXT)
			*ret++ = (struct plain_value){ strlen(event->text), event->text };
		else if (field->type == RECORDED_BYTES)
			*ret++ = (struct plain_value){ event->array_size, event->array };
		else if (field->type == RECORDED_WORDS)
			*ret++ = (struct plain_value){ event->array_size / sizeof(uint64_t),
						       event->array };
		else
			*ret++ = (struct plain_value){ *number++, "" };
	}
	ret[0] = (struct plain_value){ fields->stack_end, "" };
	ret[1] = fields->frames;
}

void unpacked_fields_set_roles(const struct unpacked_fields *fields,
			       const struct event_layout *layout, uint64_t context_roles,
			       struct plain_value *values)
{
	struct plain_value members[RECORDED_MOST_FIELDS + ARRAY_SIZE(live_stack)];

	list_values(fields, members);
	for (uint64_t roles = layout->roles & ~context_roles; roles; roles &= roles - 1)
		values[__builtin_ctzll(roles)] = members[layout->members[__builtin_ctzll(roles)]];
}

/* Records have the contexts that add_channel declares. Returns whether the set is of contexts. */
static bool visit_contexts(const struct thread *thread, enum field_set set,
			   struct field_visitor *visitor)
{
	const struct integer_form id = { 32, true, false };

	if (set == FIELDS_OF_CONTEXT) {
		field_text_integer(visitor, "vpid", thread->process->key.pid, id);
		field_text_integer(visitor, "vtid", thread->tid, id);
		field_text_integer(visitor, "pid_ns", thread->process->key.pid_namespace,
				   (struct integer_form){ .bits = 64 });
		visitor->text(visitor, "procname", thread_name(thread) ?: "");
	}
	return set != FIELDS_OF_PAYLOAD;
}

void unpacked_call_visit(const struct event *event, enum field_set set,
			 struct field_visitor *visitor)
{
	const struct unpacked_record *call = event->fields;
	const uint64_t values[] = { [CALL_BLOCK] = call->block,
				    [CALL_SIZE] = call->size,
				    [CALL_EXTRA] = call->extra,
				    [CALL_ERROR] = call->error };

	if (visit_contexts(event->thread, set, visitor))
		return;
	for (const struct call_field *field = call_events[call->kind].fields; field->name; field++)
		field_text_integer(
			visitor, field->name, values[field->value],
			(struct integer_form){ 64, field->value == CALL_ERROR, field->is_pointer });
}

static void visit_member(struct field_visitor *visitor, const char *name,
			 enum recorded_field_type type, struct plain_value value)
{
	if (type == RECORDED_TEXT) {
		visitor->text(visitor, name, value.data);
	} else if (type == RECORDED_BYTES || type == RECORDED_WORDS) {
		visitor->open(visitor, name, true);
		for (uint64_t i = 0; i < value.number; i++)
			field_text_integer(visitor, NULL,
					   type == RECORDED_BYTES
						   ? ((const uint8_t *) value.data)[i]
						   : ((const uint64_t *) value.data)[i],
					   (struct integer_form){ 64, false, true });
		visitor->close(visitor, true);
	} else {
		field_text_integer(
			visitor, name, value.number,
			(struct integer_form){ 64, type == RECORDED_SIGNED, type == RECORDED_HEX });
	}
}

void unpacked_fields_visit(const struct event *event, enum field_set set,
			   struct field_visitor *visitor)
{
	const struct unpacked_fields *fields = event->fields;
	const enum recorded_type type = fields->storage.event.type;
	struct plain_value members[RECORDED_MOST_FIELDS + ARRAY_SIZE(live_stack)] = { 0 };
	const struct plain_value *member = members;

	if (visit_contexts(event->thread, set, visitor))
		return;
	list_values(fields, members);
	for (const struct recorded_field *field = recorded_descriptions[type].fields; field->name;
	     field++)
		visit_member(visitor, field->name, field->type, *member++);
	if (type != RECORDED_SAMPLE_LIVE)
		return;
	visit_member(visitor, live_stack[0].name, RECORDED_UNSIGNED, member[0]);
	visit_member(visitor, live_stack[1].name, RECORDED_WORDS, member[1]);
}
