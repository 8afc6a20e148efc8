/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/interpreter.h"

#include <sys/param.h>

/* As for a block, so that sums cannot overflow. */
#define LARGEST_RESOURCE ((UINT64_C(1) << 56) - 1)

/* What an event's name makes it; and from OPENS_RESOURCE on, what has been met. */
enum {
	IS_INTERPRETED = 1 << 0,
	GIVES_LABELS = 1 << 1,
	OPENS_STRETCH = 1 << 2,
	CLOSES_STRETCH = 1 << 3,
	OPENS_RESOURCE = 1 << 4,
	CLOSES_RESOURCE = 1 << 5,
	HAS_GROUP = 1 << 6,
	LACKS_STRETCH_KEY = 1 << 7,
	LACKS_RESOURCE_KEY = 1 << 8,
	LACKS_RESOURCE_SIZE = 1 << 9,
};

void interpreter_init(struct interpreter *interpreter, const struct selection *selection,
		      struct trace_info *trace)
{
	*interpreter = (struct interpreter){
		.selection = selection,
		.trace = trace,
		.ros2 = { .trace = trace, .is_compared = selection->is_compared },
	};
	if (selection->group_field) {
		char *name = xformat("[no %s]", selection->group_field);

		vector_push(&trace->group_names, string_pool_add(&trace->stacks->strings, name));
		free(name);
	}
}

static struct string_pool *strings_of(const struct interpreter *interpreter)
{
	return &interpreter->trace->stacks->strings;
}

static unsigned roles_of(struct interpreter *interpreter, uint32_t number)
{
	const struct selection *selection = interpreter->selection;
	uint8_t *roles = annotation_at(&interpreter->of_names, number);
	const char *name;

	if (*roles)
		return *roles;
	name = string_pool_text(strings_of(interpreter), number);
	*roles = IS_INTERPRETED;
	*roles |= event_name_matches(selection->opening_event, name) ? OPENS_STRETCH : 0;
	*roles |= event_name_matches(selection->closing_event, name) ? CLOSES_STRETCH : 0;
	if (event_name_matches(selection->resource_close, name))
		*roles |= CLOSES_RESOURCE;
	else if (event_name_matches(selection->resource_open, name))
		*roles |= OPENS_RESOURCE;
	vector_for_each(source, &selection->labels)
		*roles |= event_name_matches(source->event, name) ? GIVES_LABELS : 0;
	return *roles;
}

static uint64_t key_of_value(const struct interpreter *interpreter, const struct event *event)
{
	return key_in_process(event->thread->process, field_value_key(&interpreter->value));
}

static void take_labels(struct interpreter *interpreter, const struct event *event)
{
	const struct selection *selection = interpreter->selection;
	struct string_pool *strings = strings_of(interpreter);

	vector_for_each(source, &selection->labels) {
		uint64_t key;

		if (!event_name_matches(source->event, string_pool_text(strings, event->name)) ||
		    !event_find_field(event, source->key_field, &interpreter->value))
			continue;
		key = key_of_value(interpreter, event);
		if (!event_find_field(event, source->text_field, &interpreter->value))
			continue;
		*hash_map_slot(&interpreter->labels, key) =
			field_value_spell(&interpreter->value, strings) + 1;
		*annotation_at(&interpreter->met_labels,
			       (size_t) (source - selection->labels.items)) = true;
	}
}

static bool has_labels(const struct selection *selection, const char *field)
{
	vector_for_each(source, &selection->labels) {
		if (!strcmp(source->key_field, field))
			return true;
	}
	return selection->group_field && !strcmp(selection->group_field, field);
}

/* Of the value that was found last, in that field. NULL if it has none. */
static const char *label_of_value(struct interpreter *interpreter, const struct event *event,
				  const char *field)
{
	uint32_t label;

	if (!has_labels(interpreter->selection, field))
		return NULL;
	label = hash_map_get(&interpreter->labels, key_of_value(interpreter, event));
	if (!label && interpreter->selection->names_ros2_callbacks)
		label = interpreter->trace->group_names.items[event->group] + 1;
	return label ? string_pool_text(strings_of(interpreter), label - 1) : NULL;
}

static bool passes_test(struct interpreter *interpreter, const struct event *event, size_t index)
{
	const struct field_test *test = &interpreter->selection->field_tests.items[index];
	bool passes;

	if (!event_find_field(event, test->name, &interpreter->value) ||
	    !field_test_applies(test, &interpreter->value))
		return false;
	passes = field_test_passes(test, &interpreter->value,
				   label_of_value(interpreter, event, test->name));
	/* That nothing is above a limit is an answer, but a value that never comes is mistyped. */
	*annotation_at(&interpreter->met_tests, index) |=
		passes || test->passing_orders != IS_EQUAL;
	return passes;
}

static bool are_alternatives(const struct field_test *a, const struct field_test *b)
{
	return a == b || (a->passing_orders == IS_EQUAL && b->passing_orders == IS_EQUAL &&
			  !strcmp(a->name, b->name));
}

/* All must pass, but of several values for one field any will do. */
static bool passes_tests(struct interpreter *interpreter, const struct event *event)
{
	const struct field_test *tests = interpreter->selection->field_tests.items;
	const size_t count = interpreter->selection->field_tests.count;
	bool passes_all = true;

	for (size_t i = 0; i < count; i++) {
		bool passes = false;

		for (size_t other = 0; other < count && !passes; other++)
			passes = are_alternatives(&tests[i], &tests[other]) &&
				 passes_test(interpreter, event, other);
		passes_all &= passes;
	}
	return passes_all;
}

static uint32_t find_group(struct interpreter *interpreter, const struct event *event)
{
	struct trace_info *trace = interpreter->trace;
	uint32_t label, name, *group;

	if (!event_find_field(event, interpreter->selection->group_field, &interpreter->value))
		return 0;
	interpreter->met |= HAS_GROUP;
	label = hash_map_get(&interpreter->labels, key_of_value(interpreter, event));
	if (!label && interpreter->selection->names_ros2_callbacks)
		return ros2_callbacks_start(&interpreter->ros2, event, &interpreter->value);
	name = label ? label - 1 : field_value_spell(&interpreter->value, strings_of(interpreter));
	trace->has_address_groups |= !label && interpreter->value.type == FIELD_IS_INTEGER &&
				     interpreter->value.is_hexadecimal &&
				     interpreter->value.integer > UINT16_MAX;
	group = annotation_at(&interpreter->groups_of_names, name);
	if (!*group) {
		*group = trace->group_names.count;
		vector_push(&trace->group_names, name);
	}
	return *group;
}

static uint64_t size_of_resource(struct interpreter *interpreter, const struct event *event)
{
	const char *field = interpreter->selection->resource_size;
	const struct field_value *value = &interpreter->value;

	if (!field)
		return 1;
	if (event_find_field(event, field, &interpreter->value) && value->type == FIELD_IS_INTEGER)
		return value->is_signed && (int64_t) value->integer < 0
			       ? 0
			       : MIN(value->integer, LARGEST_RESOURCE);
	interpreter->met |= LACKS_RESOURCE_SIZE;
	return 0;
}

/* A key that is opened again while it is open takes as many closes, as a counted reference does. */
static bool make_resource(struct interpreter *interpreter, struct event *event, bool opens)
{
	const struct selection *selection = interpreter->selection;
	uint32_t *open_count, depth;
	uint64_t key;

	if (!event_find_field(event, selection->resource_key, &interpreter->value)) {
		interpreter->met |= LACKS_RESOURCE_KEY;
		return false;
	}
	key = key_of_value(interpreter, event);
	open_count = hash_map_slot(&interpreter->open_counts, key);
	depth = opens ? ++*open_count : *open_count ? (*open_count)-- : 0;
	*event = (struct event){
		.kind = opens ? EVENT_ALLOC : EVENT_FREE,
		.name = event->name,
		.time = event->time,
		.thread = event->thread,
		.stack = event->stack,
		.block.address = hash_number(key) + (depth ?: 1) ?: 1,
		.block.size = opens ? size_of_resource(interpreter, event) : 0,
		.block.is_bad_close = !depth,
		.label = string_pool_add(strings_of(interpreter), selection->resource_open),
		.precedes_overlap = event->precedes_overlap,
		.is_resource = true,
		.visit_fields = event->visit_fields,
		.fields = event->fields,
	};
	return true;
}

static bool is_of_a_heap(const struct event *event)
{
	return event_kind_is_of_heap(event->kind) || event->kind == EVENT_THREAD_CREATE ||
	       event->kind == EVENT_THREAD_RELEASE;
}

bool interpreter_apply(struct interpreter *interpreter, struct event *event)
{
	const struct selection *selection = interpreter->selection;
	unsigned roles = roles_of(interpreter, event->name);
	bool is_resource = roles & (OPENS_RESOURCE | CLOSES_RESOURCE) &&
			   make_resource(interpreter, event, roles & OPENS_RESOURCE);

	interpreter->met |= roles;
	if (roles & GIVES_LABELS)
		take_labels(interpreter, event);
	if (selection->names_ros2_callbacks)
		ros2_callbacks_add(&interpreter->ros2, event, roles & CLOSES_STRETCH);
	/* The resource takes the place of the heaps, since their figures cannot be added to its. */
	if (selection->resource_open && !is_resource && is_of_a_heap(event))
		return false;
	if (selection->stretch_key && roles & (OPENS_STRETCH | CLOSES_STRETCH)) {
		event->has_key =
			event_find_field(event, selection->stretch_key, &interpreter->value);
		event->key = event->has_key ? field_value_key(&interpreter->value) : 0;
		interpreter->met |= event->has_key ? 0 : LACKS_STRETCH_KEY;
	}
	if (selection->opening_event && !(roles & OPENS_STRETCH))
		return true;
	if (selection->group_field)
		event->group = find_group(interpreter, event);
	event->fails_field_tests = !passes_tests(interpreter, event);
	return true;
}

static bool is_enabled(const struct trace_info *trace, const char *pattern)
{
	vector_for_each(name, &trace->tracepoint_names) {
		if (event_name_matches(pattern, *name))
			return true;
	}
	return false;
}

static void list_unmatched(struct interpreter *interpreter, string_list *unmatched)
{
	const struct selection *selection = interpreter->selection;
	const unsigned met = interpreter->met;

	for (size_t i = 0; i < selection->field_tests.count; i++) {
		if (!*annotation_at(&interpreter->met_tests, i))
			strings_add_unique(unmatched, "No %sevent matches --field %s.",
					   selection->opening_event ? "opening " : "",
					   selection->field_tests.items[i].typed);
	}
	for (size_t i = 0; i < selection->labels.count; i++) {
		const struct label_source *source = &selection->labels.items[i];

		if (!*annotation_at(&interpreter->met_labels, i))
			strings_add_unique(unmatched, "No event matches --label %s %s %s.",
					   source->event, source->key_field, source->text_field);
	}
	if (selection->group_field && !(met & HAS_GROUP) &&
	    (!selection->opening_event || met & OPENS_STRETCH))
		strings_add_unique(unmatched, "No %sevent has the field %s to group by.",
				   selection->opening_event ? "opening " : "",
				   selection->group_field);
	if (met & LACKS_STRETCH_KEY)
		strings_add_unique(unmatched, "An event of --between lacks the field %s of --key.",
				   selection->stretch_key);
	if (met & LACKS_RESOURCE_KEY)
		strings_add_unique(unmatched, "An event of --resource lacks the field %s of --key.",
				   selection->resource_key);
	if (met & LACKS_RESOURCE_SIZE)
		strings_add_unique(unmatched,
				   "An event %s has no whole number in the field %s of --size.",
				   selection->resource_open, selection->resource_size);
	if (selection->resource_open && !(met & OPENS_RESOURCE))
		strings_add_unique(unmatched, "No event matches --resource %s.",
				   selection->resource_open);
	else if (selection->resource_open && !(met & CLOSES_RESOURCE) &&
		 !is_enabled(interpreter->trace, selection->resource_close))
		strings_add_unique(unmatched, "No event matches --resource %s.",
				   selection->resource_close);
}

void interpreter_finish(struct interpreter *interpreter)
{
	if (interpreter->trace->event_count)
		list_unmatched(interpreter, &interpreter->trace->unmatched_options);
	ros2_callbacks_finish(&interpreter->ros2);
	field_value_deinit(&interpreter->value);
	vector_deinit(&interpreter->of_names);
	vector_deinit(&interpreter->groups_of_names);
	vector_deinit(&interpreter->met_tests);
	vector_deinit(&interpreter->met_labels);
	hash_map_deinit(&interpreter->labels);
	hash_map_deinit(&interpreter->open_counts);
}
