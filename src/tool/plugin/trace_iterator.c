/*
 * Our readers call back for each event, and babeltrace2 asks for a few at a time. So the reading
 * runs on a stack of its own, and is left whenever there are enough. A thread would not do:
 * libbabeltrace2's objects belong to one.
 */
#include "tool/plugin/trace_iterator.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "tool/naming/trace_namer.h"
#include "tool/output/escape.h"
#include "tool/plugin/field_classes.h"
#include "tool/plugin/message_maker.h"
#include "tool/system/path.h"

enum {
	STACK_SIZE = 16 << 20,
	GUARD_SIZE = 1 << 20,
};

struct trace_iterator {
	struct stack_table stacks;
	struct recording recording;
	struct selection everything;
	struct selector selector;
	int64_t events_by_root[ROOT_COUNT];
	struct message_maker maker;

	ucontext_t asking, reading;
	char *stack;
	bool has_begun, has_ended, is_unwanted;
	char *error;
	bt_message_array_const messages;
	uint64_t count, capacity;
};

/* makecontext passes only integers. */
static __thread struct trace_iterator *starting;

static bool give(struct trace_iterator *iterator, const bt_message *message)
{
	iterator->messages[iterator->count++] = MADE(message);
	if (iterator->count == iterator->capacity)
		swapcontext(&iterator->reading, &iterator->asking);
	return !iterator->is_unwanted;
}

/* Returns whether events are still wanted. */
static bool open_packet(struct trace_iterator *iterator, int64_t time)
{
	if (!iterator->is_unwanted && !iterator->maker.packet)
		give(iterator, message_of_packet_beginning(&iterator->maker, time));
	return !iterator->is_unwanted;
}

static bool give_event(void *data, const struct event *event)
{
	struct trace_iterator *iterator = data;

	if (selector_takes(&iterator->selector, event))
		iterator->events_by_root[call_tree_root(&iterator->stacks.tree, event->stack)]++;
	return open_packet(iterator, event->time) &&
	       give(iterator, message_of_event(&iterator->maker, event));
}

static void give_caveats(struct trace_iterator *iterator)
{
	caveat_list caveats = { 0 };

	caveats_of_trace(&caveats, &iterator->selector, iterator->events_by_root, MEASURE_EVENTS);
	caveats_of_names(&caveats, &iterator->stacks);
	vector_for_each(caveat, &caveats) {
		char *text = plain_text(caveat->message);

		message_warning("%s", text);
		free(text);
		if (caveat->doubt && open_packet(iterator, 0))
			give(iterator, message_of_caveat(&iterator->maker, caveat));
	}
	caveats_deinit(&caveats);
}

static void read_all(void)
{
	struct trace_iterator *iterator = starting;
	const struct message_maker *maker = &iterator->maker;

	if (give(iterator, bt_message_stream_beginning_create(maker->iterator, maker->stream)))
		iterator->error = trace_read_with_names(
			&iterator->recording,
			&(struct event_listener){ .event = give_event, .data = iterator });
	if (!iterator->error && !iterator->is_unwanted)
		give_caveats(iterator);
	if (!iterator->error && !iterator->is_unwanted && maker->packet)
		give(iterator, message_of_packet_end(maker));
	if (!iterator->error && !iterator->is_unwanted)
		give(iterator, bt_message_stream_end_create(maker->iterator, maker->stream));
	iterator->has_ended = true;
}

bt_message_iterator_class_initialize_method_status
trace_iterator_init(bt_self_message_iterator *self,
		    bt_self_message_iterator_configuration *configuration,
		    bt_self_component_port_output *port)
{
	const char *path = bt_self_component_port_get_data(
		bt_self_component_port_output_as_self_component_port(port));
	char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
	struct trace_iterator *iterator;

	(void) configuration;
	if (stack == MAP_FAILED)
		return BT_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD_STATUS_MEMORY_ERROR;
	mprotect(stack, GUARD_SIZE, PROT_NONE);
	iterator = xcalloc(1, sizeof(*iterator));
	iterator->stack = stack;
	stack_table_init(&iterator->stacks,
			 trace_namer_create(bt_self_component_get_data(
				 bt_self_message_iterator_borrow_component(self))));
	iterator->recording = (struct recording){ .path = path, .stacks = &iterator->stacks };
	selector_init(&iterator->selector, &iterator->everything, &iterator->recording);
	message_maker_init(&iterator->maker, self,
			   *path_base_name(path) ? path_base_name(path) : "trace",
			   &iterator->stacks);
	bt_self_message_iterator_set_data(self, iterator);
	return BT_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static void go_on_reading(struct trace_iterator *iterator)
{
	if (!iterator->has_begun) {
		iterator->has_begun = true;
		getcontext(&iterator->reading);
		iterator->reading.uc_stack =
			(stack_t){ .ss_sp = iterator->stack, .ss_size = STACK_SIZE };
		iterator->reading.uc_link = &iterator->asking;
		makecontext(&iterator->reading, read_all, 0);
		starting = iterator;
	}
	if (!iterator->has_ended)
		swapcontext(&iterator->asking, &iterator->reading);
}

void trace_iterator_deinit(bt_self_message_iterator *self)
{
	struct trace_iterator *iterator = bt_self_message_iterator_get_data(self);

	iterator->is_unwanted = true;
	if (iterator->has_begun)
		go_on_reading(iterator);
	message_maker_deinit(&iterator->maker);
	selector_deinit(&iterator->selector);
	recording_deinit(&iterator->recording);
	trace_namer_destroy(iterator->stacks.namer);
	stack_table_deinit(&iterator->stacks);
	munmap(iterator->stack, STACK_SIZE);
	free(iterator->error);
	free(iterator);
}

bt_message_iterator_class_next_method_status trace_iterator_next(bt_self_message_iterator *self,
								 bt_message_array_const messages,
								 uint64_t capacity, uint64_t *count)
{
	struct trace_iterator *iterator = bt_self_message_iterator_get_data(self);
	char *text;

	iterator->messages = messages;
	iterator->capacity = capacity;
	iterator->count = 0;
	go_on_reading(iterator);
	*count = iterator->count;
	if (iterator->count)
		return BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_OK;
	if (!iterator->error)
		return BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_END;
	text = plain_text(iterator->error);
	BT_CURRENT_THREAD_ERROR_APPEND_CAUSE_FROM_MESSAGE_ITERATOR(self, "%s", text);
	free(text);
	return BT_MESSAGE_ITERATOR_CLASS_NEXT_METHOD_STATUS_ERROR;
}
