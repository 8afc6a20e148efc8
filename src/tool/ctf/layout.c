#include "tool/ctf/layout.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"

struct known_event {
	const char *pattern;
	enum event_kind kind;
	const char *fields[ROLE_LIMIT];
};

#define LIBC "lttng_ust_?(callstack_)libc:"
#define MODULES "lttng_ust_@(statedump|lib):"

/* clang-format off */
static const struct known_event known_events[] = {
	{ LIBC "free", EVENT_FREE, { [ROLE_ADDRESS] = "ptr" } },
	{ LIBC "realloc", EVENT_REALLOC,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_OLD_ADDRESS] = "in_ptr" } },
	{ LIBC "posix_memalign", EVENT_ALLOC,
	  { [ROLE_ADDRESS] = "out_ptr", [ROLE_SIZE] = "size", [ROLE_RESULT] = "result" } },
	{ LIBC "calloc", EVENT_ALLOC,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_COUNT] = "nmemb" } },
	{ LIBC "*", EVENT_ALLOC, { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size" } },
	{ "lttng_ust_callstack_heap:alloc", EVENT_ALLOC,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "size", [ROLE_TEXT] = "heap" } },
	{ "lttng_ust_callstack_heap:free", EVENT_FREE,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_TEXT] = "heap" } },
	{ "lttng_ust_callstack_mmap:mmap", EVENT_MMAP,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "length", [ROLE_FLAGS] = "flags" } },
	{ "lttng_ust_callstack_mmap:munmap", EVENT_MUNMAP,
	  { [ROLE_ADDRESS] = "addr", [ROLE_SIZE] = "length", [ROLE_RESULT] = "result" } },
	{ "lttng_ust_callstack_mmap:mremap", EVENT_MREMAP,
	  { [ROLE_ADDRESS] = "ptr", [ROLE_SIZE] = "new_length", [ROLE_OLD_ADDRESS] = "old_addr",
	    [ROLE_OLD_SIZE] = "old_length", [ROLE_FLAGS] = "flags" } },
	{ "lttng_ust_pthread:*_lock_req", EVENT_LOCK_REQUEST, { [ROLE_ADDRESS] = "mutex" } },
	{ "lttng_ust_pthread:*_lock_acq", EVENT_LOCK_ACQUIRED, { [ROLE_ADDRESS] = "mutex" } },
	{ "lttng_ust_pthread:*", EVENT_LOCK_OTHER, { 0 } },
	{ "lttng_ust_cyg_profile?(_fast):func_entry", EVENT_FUNCTION_ENTRY,
	  { [ROLE_ADDRESS] = "addr" } },
	{ "lttng_ust_cyg_profile:func_exit", EVENT_FUNCTION_EXIT, { [ROLE_ADDRESS] = "addr" } },
	{ "lttng_ust_cyg_profile_fast:func_exit", EVENT_FUNCTION_EXIT, { 0 } },
	{ "lttng_ust_callstack:process", EVENT_PROCESS,
	  { [ROLE_IMAGE] = "image", [ROLE_PARENT] = "parent_pid", [ROLE_FORMAT] = "format" } },
	{ "lttng_ust_callstack:module", EVENT_MODULE,
	  { [ROLE_ADDRESS] = "start", [ROLE_SIZE] = "size", [ROLE_BIAS] = "bias",
	    [ROLE_TEXT] = "path", [ROLE_BYTES] = "build_id" } },
	{ "lttng_ust_statedump:start", EVENT_DUMP_START, { 0 } },
	{ "lttng_ust_statedump:end", EVENT_DUMP_END, { 0 } },
	{ "lttng_ust_statedump:procname", EVENT_DUMP_NAME, { [ROLE_TEXT] = "procname" } },
	{ "lttng_ust_statedump:bin_info", EVENT_DUMP_MODULE,
	  { [ROLE_ADDRESS] = "baddr", [ROLE_SIZE] = "memsz", [ROLE_TEXT] = "path",
	    [ROLE_IS_PIC] = "is_pic", [ROLE_HAS_BUILD_ID] = "has_build_id" } },
	{ "lttng_ust_lib:load", EVENT_LIBRARY_LOAD,
	  { [ROLE_ADDRESS] = "baddr", [ROLE_SIZE] = "memsz", [ROLE_TEXT] = "path",
	    [ROLE_HAS_BUILD_ID] = "has_build_id" } },
	{ "lttng_ust_lib:unload", EVENT_LIBRARY_UNLOAD, { [ROLE_ADDRESS] = "baddr" } },
	{ MODULES "build_id", EVENT_BUILD_ID, { [ROLE_ADDRESS] = "baddr", [ROLE_BYTES] = "build_id" } },
	{ "lttng_ust_@(statedump|lib|callstack):*", EVENT_OTHER_BOOKKEEPING, { 0 } },
	{ "lttng_ust_dl:@(build_id|debug_link)", EVENT_OTHER_BOOKKEEPING, { 0 } },
};
/* clang-format on */

static bool has_type(const bt_field_class *class, bt_field_class_type type)
{
	return bt_field_class_type_is(bt_field_class_get_type(class), type);
}

static uint64_t count_members(const bt_field_class *structure)
{
	return structure ? bt_field_class_structure_get_member_count(structure) : 0;
}

static const bt_field_class *member_class(const bt_field_class *structure, uint64_t index,
					  const char **name)
{
	const bt_field_class_structure_member *member =
		bt_field_class_structure_borrow_member_by_index_const(structure, index);

	*name = bt_field_class_structure_member_get_name(member);
	return bt_field_class_structure_member_borrow_field_class_const(member);
}

/* An array counts only if it holds unsigned integers. */
static struct member find_member(const bt_field_class *structure, const char *wanted,
				 bt_field_class_type type)
{
	for (uint64_t i = 0; i < count_members(structure); i++) {
		const char *name;
		const bt_field_class *class = member_class(structure, i, &name);

		if (strcmp(name, wanted) != 0 || !has_type(class, type))
			continue;
		if (type == BT_FIELD_CLASS_TYPE_ARRAY &&
		    !has_type(bt_field_class_array_borrow_element_field_class_const(class),
			      BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
			continue;
		return (struct member){ true, has_type(class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER),
					i };
	}
	return (struct member){ 0 };
}

static struct member find_either_number(const bt_field_class *structure, const char *first,
					const char *second)
{
	struct member member = find_member(structure, first, BT_FIELD_CLASS_TYPE_INTEGER);

	return member.is_present ? member
				 : find_member(structure, second, BT_FIELD_CLASS_TYPE_INTEGER);
}

static bool fits(const struct known_event *known, const bt_field_class *payload,
		 struct event_layout *ret)
{
	for (int role = 0; role < ROLE_LIMIT; role++) {
		bt_field_class_type type = role == ROLE_TEXT	? BT_FIELD_CLASS_TYPE_STRING
					   : role == ROLE_BYTES ? BT_FIELD_CLASS_TYPE_ARRAY
								: BT_FIELD_CLASS_TYPE_INTEGER;

		if (!known->fields[role])
			continue;
		ret->payload[role] = find_member(payload, known->fields[role], type);
		if (!ret->payload[role].is_present)
			return false;
	}
	return true;
}

static struct event_layout lay_out_event(const bt_event_class *class)
{
	const char *name = bt_event_class_get_name(class) ?: "unnamed";

	for (size_t i = 0; i < ARRAY_SIZE(known_events); i++) {
		struct event_layout layout = { .name = name, .kind = known_events[i].kind };

		if (fnmatch(known_events[i].pattern, name, FNM_EXTMATCH))
			continue;
		if (fits(&known_events[i], bt_event_class_borrow_payload_field_class_const(class),
			 &layout))
			return layout;
		break;
	}
	return (struct event_layout){ .name = name, .kind = EVENT_TRACEPOINT };
}

/* Addresses tell more than names, then depth decides, then the exact unwinders win. */
static unsigned rank_context(const char *name)
{
	struct context_options options = { .depth = STACK_DEFAULT_DEPTH };
	unsigned form_rank;

	if (!context_name_parse(name, &options))
		return UINT32_MAX;
	form_rank = options.form == CONTEXT_FORM_NAMES ? 2 : options.form == CONTEXT_FORM_MODULES;
	return form_rank << 16 | (STACK_MAX_DEPTH - options.depth) << 2 |
	       (options.unwinder == CONTEXT_UNWINDER_FP) << 1 | (options.form == CONTEXT_FORM_ID);
}

static int compare_contexts(const void *left, const void *right)
{
	const struct stack_context *a = left, *b = right;

	return (a->rank > b->rank) - (a->rank < b->rank);
}

static void lay_out_contexts(struct channel_layout *channel, const bt_field_class *contexts)
{
	channel->vpid = find_either_number(contexts, "vpid", "pid");
	channel->vtid = find_either_number(contexts, "vtid", "tid");
	channel->pid_namespace = find_member(contexts, "pid_ns", BT_FIELD_CLASS_TYPE_INTEGER);
	channel->thread_name = find_member(contexts, "procname", BT_FIELD_CLASS_TYPE_STRING);
	channel->kernel_stack = find_member(contexts, "callstack_user", BT_FIELD_CLASS_TYPE_ARRAY);
	for (uint64_t i = 0; i < count_members(contexts); i++) {
		const char *name;
		const bt_field_class *class = member_class(contexts, i, &name);

		if (strncmp(name, CONTEXT_FIELD_PREFIX, strlen(CONTEXT_FIELD_PREFIX)) != 0 ||
		    !has_type(class, BT_FIELD_CLASS_TYPE_VARIANT))
			continue;
		name += strlen(CONTEXT_FIELD_PREFIX);
		vector_push(&channel->stacks,
			    (struct stack_context){ name, i, rank_context(name) });
	}
	if (channel->stacks.count)
		qsort(channel->stacks.items, channel->stacks.count, sizeof(*channel->stacks.items),
		      compare_contexts);
}

static const char *environment_text(const bt_trace *trace, const char *name)
{
	const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : NULL;
}

struct channel_layout *channel_layout_create(const bt_stream *stream)
{
	struct channel_layout *channel = xcalloc(1, sizeof(*channel));
	const bt_stream_class *class = bt_stream_borrow_class_const(stream);
	const bt_trace *trace = bt_stream_borrow_trace_const(stream);
	const bt_value *pid = bt_trace_borrow_environment_entry_value_by_name_const(trace, "vpid");

	channel->host = environment_text(trace, "hostname") ?: "";
	channel->procname = environment_text(trace, "procname");
	channel->is_kernel = !strcmp(environment_text(trace, "domain") ?: "", "kernel");
	if (pid && bt_value_is_signed_integer(pid))
		channel->pid = bt_value_integer_signed_get(pid);
	lay_out_contexts(channel,
			 bt_stream_class_borrow_event_common_context_field_class_const(class));
	for (uint64_t i = 0; i < bt_stream_class_get_event_class_count(class); i++) {
		const bt_event_class *event =
			bt_stream_class_borrow_event_class_by_index_const(class, i);

		vector_push(&channel->events, lay_out_event(event));
		*hash_map_slot(&channel->events_by_id, bt_event_class_get_id(event)) = i + 1;
		channel->kinds |= 1U << channel->events.items[i].kind;
	}
	return channel;
}

void channel_layout_destroy(struct channel_layout *channel)
{
	vector_deinit(&channel->stacks);
	vector_deinit(&channel->events);
	hash_map_deinit(&channel->events_by_id);
	free(channel);
}

const char *member_text(const bt_field *structure, struct member member)
{
	return member.is_present ? bt_field_string_get_value(member_field(structure, member)) : "";
}

char *member_hex(const bt_field *structure, struct member member)
{
	const bt_field *array = member_field(structure, member);
	uint64_t length = bt_field_array_get_length(array);
	char *text = xcalloc(length + 1, 2);

	for (uint64_t i = 0; i < length; i++) {
		const bt_field *byte = bt_field_array_borrow_element_field_by_index_const(array, i);

		sprintf(text + 2 * i, "%02x", (uint8_t) bt_field_integer_unsigned_get_value(byte));
	}
	return text;
}

const bt_field *stack_context_value(const bt_field *contexts, const struct stack_context *context,
				    bool *is_text)
{
	const bt_field *value = bt_field_variant_borrow_selected_option_field_const(
		bt_field_structure_borrow_member_field_by_index_const(contexts, context->index));
	bt_field_class_type type = bt_field_get_class_type(value);

	*is_text = type == BT_FIELD_CLASS_TYPE_STRING;
	return *is_text || type == BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER ? value : NULL;
}
