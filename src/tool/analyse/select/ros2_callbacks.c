/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/ros2_callbacks.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "tool/analyse/select/runtime_names.h"

enum entity_kind {
	ENTITY_CALLBACK,
	ENTITY_SUBSCRIPTION, /* rclcpp's, of which two can share one of rcl's */
	ENTITY_TRIGGER,	     /* rcl's subscription, timer or service */
	ENTITY_NODE,
};

/* The events that register an entity. Handles are reused, so the first of each begins it anew. */
/* clang-format off */
static const struct registration {
	const char *event;
	bool is_first;
	enum entity_kind kind, owner_kind;
	const char *key_field, *owner_field, *text_field;
} registrations[] = {
	{ "ros2:rcl_node_init", true, ENTITY_NODE, 0, "node_handle", NULL, "node_name" },
	{ "ros2:rcl_subscription_init", true, ENTITY_TRIGGER, ENTITY_NODE,
	  "subscription_handle", "node_handle", "topic_name" },
	{ "ros2:rcl_service_init", true, ENTITY_TRIGGER, ENTITY_NODE,
	  "service_handle", "node_handle", "service_name" },
	{ "ros2:rcl_timer_init", true, ENTITY_TRIGGER, 0, "timer_handle", NULL, "period" },
	{ "ros2:rclcpp_timer_link_node", false, ENTITY_TRIGGER, ENTITY_NODE,
	  "timer_handle", "node_handle", NULL },
	{ "ros2:rclcpp_subscription_init", true, ENTITY_SUBSCRIPTION, ENTITY_TRIGGER,
	  "subscription", "subscription_handle", NULL },
	{ "ros2:rclcpp_subscription_callback_added", true, ENTITY_CALLBACK, ENTITY_SUBSCRIPTION,
	  "callback", "subscription", NULL },
	{ "ros2:rclcpp_service_callback_added", true, ENTITY_CALLBACK, ENTITY_TRIGGER,
	  "callback", "service_handle", NULL },
	{ "ros2:rclcpp_timer_callback_added", true, ENTITY_CALLBACK, ENTITY_TRIGGER,
	  "callback", "timer_handle", NULL },
	{ "ros2:rclcpp_callback_register", false, ENTITY_CALLBACK, 0, "callback", NULL, "symbol" },
};
/* clang-format on */

static struct string_pool *strings_of(const struct ros2_callbacks *callbacks)
{
	return &callbacks->trace->stacks->strings;
}

/* Takes the text over. */
static uint32_t keep_text(const struct ros2_callbacks *callbacks, char *text)
{
	uint32_t number = string_pool_add(strings_of(callbacks), text);

	free(text);
	return number;
}

static const struct registration *registration_of(struct ros2_callbacks *callbacks, uint32_t name)
{
	uint8_t *found = annotation_at(&callbacks->of_names, name);

	if (!*found) {
		while (*found < ARRAY_SIZE(registrations) &&
		       strcmp(registrations[*found].event,
			      string_pool_text(strings_of(callbacks), name)) != 0)
			++*found;
		++*found;
	}
	return *found <= ARRAY_SIZE(registrations) ? &registrations[*found - 1] : NULL;
}

static uint64_t entity_key(const struct event *event, enum entity_kind kind,
			   const struct field_value *handle)
{
	return hash_number(key_in_process(event->thread->process, field_value_key(handle))) + kind;
}

static struct ros2_entity *entity_at(struct ros2_callbacks *callbacks, uint64_t key)
{
	uint32_t *number = hash_map_slot(&callbacks->entities_by_key, key);

	if (!*number || !callbacks->entities.items) {
		vector_push(&callbacks->entities, (struct ros2_entity){ 0 });
		*number = callbacks->entities.count;
	}
	return &callbacks->entities.items[*number - 1];
}

/* The value is that of the registration's text field. */
static uint32_t text_of_entity(struct ros2_callbacks *callbacks, const struct event *event,
			       const struct registration *registration)
{
	struct string_pool *strings = strings_of(callbacks);
	struct field_value *value = &callbacks->value;
	const char *space;
	uint32_t text;

	if (value->type == FIELD_IS_INTEGER)
		return keep_text(callbacks,
				 xformat("timer %.9g ms", (double) (int64_t) value->integer / 1e6));
	text = field_value_spell(value, strings);
	if (registration->kind != ENTITY_NODE || !event_find_field(event, "namespace", value))
		return text;
	space = string_pool_text(strings, field_value_spell(value, strings));
	return keep_text(callbacks, xformat("%s/%s", strcmp(space, "/") ? space : "",
					    string_pool_text(strings, text)));
}

static void add_registration(struct ros2_callbacks *callbacks, const struct event *event,
			     const struct registration *registration)
{
	struct field_value *value = &callbacks->value;
	struct ros2_entity *entity;

	if (!event_find_field(event, registration->key_field, value))
		return;
	entity = entity_at(callbacks, entity_key(event, registration->kind, value));
	if (registration->is_first)
		*entity = (struct ros2_entity){ 0 };
	entity->group = 0;
	if (registration->owner_field && event_find_field(event, registration->owner_field, value))
		entity->owner = entity_key(event, registration->owner_kind, value);
	if (registration->text_field && event_find_field(event, registration->text_field, value))
		entity->text = text_of_entity(callbacks, event, registration);
}

/* "/node /topic ", as far as they are known. */
static uint32_t name_owners(struct ros2_callbacks *callbacks, uint64_t key)
{
	struct string_pool *strings = strings_of(callbacks);
	uint32_t names = 0;

	for (int kind = ENTITY_CALLBACK; key && kind < ENTITY_NODE; kind++) {
		const struct ros2_entity *owner = entity_at(callbacks, key);

		if (owner->text)
			names = keep_text(callbacks,
					  xformat("%s %s", string_pool_text(strings, owner->text),
						  string_pool_text(strings, names)));
		key = owner->owner;
	}
	return names;
}

/* The symbol of a std::bind is its type, which has the method's class and not its name. */
static char *describe_bound(const char *symbol)
{
	const char *end = strstr(symbol, "::*"),
		   *start = end ? memrchr(symbol, '(', end - symbol) : NULL;

	return start ? xformat("a method of %.*s", (int) (end - start - 1), start + 1)
		     : xstrdup("a bound function");
}

static uint32_t add_group(struct ros2_callbacks *callbacks, const struct event *event,
			  struct ros2_entity callback, uint64_t address)
{
	struct trace_info *trace = callbacks->trace;
	struct string_pool *strings = strings_of(callbacks);
	const char *symbol = string_pool_text(strings, callback.text);
	bool is_bound = !fnmatch("std::?(__1::)_?(_)[Bb]ind*", symbol, FNM_EXTMATCH);
	bool is_unknown = !*symbol || !strcmp(symbol, "UNKNOWN") || *symbol == '[';
	struct nameless_callback nameless = { .group = trace->group_names.count,
					      .owners = name_owners(callbacks, callback.owner) };
	char *function = is_bound     ? describe_bound(symbol)
			 : is_unknown ? xformat("0x%" PRIx64, address)
				      : xstrdup(symbol);

	nameless.is_bare = is_unknown && !nameless.owners;
	if (!nameless.owners && event->thread->process->name)
		nameless.owners =
			keep_text(callbacks, xformat("%s ", event->thread->process->name));
	/* The node and the topic are the same in every run, and the address is not. */
	if (is_unknown && !nameless.is_bare)
		function[0] = '?', function[1] = '\0';
	vector_push(&trace->group_names,
		    keep_text(callbacks, xformat("%s%s", string_pool_text(strings, nameless.owners),
						 function)));
	free(function);
	if (nameless.is_bare || ((is_bound || is_unknown) && !callbacks->is_compared)) {
		vector_push(&callbacks->nameless, nameless);
		*annotation_at(&callbacks->nameless_of_groups, nameless.group) =
			callbacks->nameless.count;
	}
	return nameless.group;
}

uint32_t ros2_callbacks_start(struct ros2_callbacks *callbacks, const struct event *event,
			      const struct field_value *address)
{
	uint64_t key = entity_key(event, ENTITY_CALLBACK, address);
	struct ros2_entity callback = *entity_at(callbacks, key);
	uint32_t group = callback.group ?: add_group(callbacks, event, callback, address->integer);

	entity_at(callbacks, key)->group = group;
	vector_push(annotation_at(&callbacks->of_threads, event->thread->number),
		    (struct running_callback){
			    *annotation_at(&callbacks->nameless_of_groups, group), event->stack });
	return group;
}

/* Callers have lower numbers than their callees. */
static uint32_t common_caller(const struct call_tree *tree, uint32_t a, uint32_t b)
{
	while (a != b && !(is_root(a) && is_root(b))) {
		if (a > b)
			a = call_tree_caller(tree, a);
		else
			b = call_tree_caller(tree, b);
	}
	return a == b ? a : ROOT_NO_STACK;
}

/* Whether the function, inlined or not, is on the way from that caller to the start. */
static bool has_fired(struct stack_table *stacks, const struct function *function, uint32_t start,
		      uint32_t caller)
{
	for (; start != caller && !is_root(start); start = call_tree_caller(&stacks->tree, start)) {
		const place_list *places =
			stack_table_places(stacks, stack_table_top(stacks, start));

		vector_for_each(place, places) {
			if (place->function == function)
				return true;
		}
	}
	return false;
}

enum function_role {
	RUNS_CALLBACKS = 1,
	IS_LIBRARY_CODE,
	MAY_BE_CALLBACK,
};

/* Matching the names is slow, so each function is judged once. */
static enum function_role role_of(struct ros2_callbacks *callbacks, const struct place *place)
{
	uint32_t *role = hash_map_slot(&callbacks->roles_by_function, (uintptr_t) place->function);
	const char *name = place->function->name;

	if (!*role)
		*role = is_runtime_name(ROS2_DISPATCHING_FUNCTION, name) ? RUNS_CALLBACKS
			: place_is_in_standard_library(place) ||
					is_runtime_name(ROS2_FUNCTION, name)
				? IS_LIBRARY_CODE
				: MAY_BE_CALLBACK;
	return *role;
}

/*
 * The callback's function is the outermost one that is not rclcpp's, inside the frame that fired
 * its start; or if the start has no stack, inside the executor. Returns NULL if there is none.
 */
static const struct function *find_callback(struct ros2_callbacks *callbacks, uint32_t stack,
					    uint32_t start)
{
	struct stack_table *stacks = callbacks->trace->stacks;
	uint32_t shared = common_caller(&stacks->tree, stack, start);
	const struct place *outermost = NULL;
	bool has_met_executor = false;

	for (; stack != shared && !is_root(stack) && !has_met_executor;
	     stack = call_tree_caller(&stacks->tree, stack)) {
		const place_list *places =
			stack_table_places(stacks, stack_table_top(stacks, stack));

		vector_for_each(place, places) {
			const enum function_role role = role_of(callbacks, place);

			has_met_executor |= role == RUNS_CALLBACKS;
			if (!has_met_executor && role == MAY_BE_CALLBACK &&
			    !has_fired(stacks, place->function, start, shared))
				outermost = place;
		}
	}
	if ((is_root(shared) && !has_met_executor) || !outermost || !outermost->function->symbol ||
	    place_is_in_runtime(outermost) ||
	    (outermost->module && is_runtime_name(ROS2_MODULE, outermost->module->name)))
		return NULL;
	return outermost->function;
}

/* Each distinct stack has one vote. */
static void vote(struct ros2_callbacks *callbacks, struct running_callback running, uint32_t stack)
{
	struct nameless_callback *callback = &callbacks->nameless.items[running.nameless - 1];
	const struct function *function;
	uint32_t votes;

	if (hash_map_get(&callbacks->seen_stacks, hash_pair_key(running.nameless, stack)))
		return;
	*hash_map_slot(&callbacks->seen_stacks, hash_pair_key(running.nameless, stack)) = true;
	function = find_callback(callbacks, stack, running.stack);
	if (!function)
		return;
	votes = ++*hash_map_slot(&callbacks->votes,
				 hash_number((uintptr_t) function->name) + running.nameless);
	if (votes > callback->most_votes) {
		callback->most_votes = votes;
		callback->likeliest = function;
	}
}

void ros2_callbacks_add(struct ros2_callbacks *callbacks, const struct event *event, bool is_end)
{
	running_callbacks *running = annotation_at(&callbacks->of_threads, event->thread->number);
	const struct registration *registration = registration_of(callbacks, event->name);

	if (registration)
		add_registration(callbacks, event, registration);
	if (!running->count)
		return;
	if (is_end)
		running->count--;
	else if (running->items[running->count - 1].nameless && !is_root(event->stack))
		vote(callbacks, running->items[running->count - 1], event->stack);
}

void ros2_callbacks_finish(struct ros2_callbacks *callbacks)
{
	struct trace_info *trace = callbacks->trace;

	vector_for_each(callback, &callbacks->nameless) {
		trace->has_address_groups |= callback->is_bare && !callback->likeliest;
		if (callback->likeliest)
			trace->group_names.items[callback->group] = keep_text(
				callbacks,
				xformat("%s%s",
					string_pool_text(strings_of(callbacks), callback->owners),
					callback->likeliest->name));
	}
	vector_for_each(running, &callbacks->of_threads)
		vector_deinit(running);
	field_value_deinit(&callbacks->value);
	vector_deinit(&callbacks->of_names);
	vector_deinit(&callbacks->entities);
	vector_deinit(&callbacks->nameless);
	vector_deinit(&callbacks->nameless_of_groups);
	vector_deinit(&callbacks->of_threads);
	hash_map_deinit(&callbacks->entities_by_key);
	hash_map_deinit(&callbacks->seen_stacks);
	hash_map_deinit(&callbacks->roles_by_function);
	hash_map_deinit(&callbacks->votes);
}
