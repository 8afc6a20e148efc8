/* SPDX-License-Identifier: MIT */
/*
 * Our readers call back for each event, and babeltrace2 asks for a few at a time. So the reading
 * runs on a stack of its own, and is left whenever there are enough. A thread would not do:
 * libbabeltrace2's objects belong to one.
 */
#include "tool/show/plugin/trace_iterator.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "tool/base/util/message.h"
#include "tool/read/naming/trace_namer.h"
#include "tool/show/formats/escape.h"
#include "tool/show/plugin/field_classes.h"
#include "tool/show/plugin/source_messages.h"

enum {
	STACK_SIZE = 16 << 20,
	GUARD_SIZE = 1 << 20,
};

struct trace_iterator {
	struct stack_table stacks;
	struct trace_info trace;
	struct selection everything;
	struct selector selector;
	int64_t events_by_root[ROOT_COUNT];
	const struct parameters *parameters;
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

/* Returns whether messages are still wanted. */
static bool give(struct trace_iterator *iterator, const bt_message *message)
{
	if (iterator->is_unwanted) {
		bt_message_put_ref(message);
		return false;
	}
	iterator->messages[iterator->count++] = MADE(message);
	if (iterator->count == iterator->capacity)
		swapcontext(&iterator->reading, &iterator->asking);
	return !iterator->is_unwanted;
}

/* The stream begins no sooner than it must, since its environment comes from the trace. */
static void open_stream(struct trace_iterator *iterator)
{
	if (!iterator->maker.stream)
		give(iterator, message_of_stream_beginning(&iterator->maker, iterator->parameters));
}

/* Returns whether events are still wanted. */
static bool open_packet(struct trace_iterator *iterator, int64_t time)
{
	if (!iterator->maker.packet) {
		open_stream(iterator);
		give(iterator, message_of_packet_beginning(&iterator->maker, time));
	}
	return !iterator->is_unwanted;
}

static void close_packet(struct trace_iterator *iterator)
{
	if (iterator->maker.packet)
		give(iterator, message_of_packet_end(&iterator->maker));
}

static bool give_event(void *data, const struct event *event)
{
	struct trace_iterator *iterator = data;

	if (selector_takes(&iterator->selector, event))
		iterator->events_by_root[call_tree_root(&iterator->stacks.tree, event->stack)]++;
	return open_packet(iterator, event->time) &&
	       give(iterator, message_of_event(&iterator->maker, iterator->parameters, event));
}

/* The counts are known only at the end. sink.ctf.fs wants such messages between two packets. */
static void give_losses(struct trace_iterator *iterator)
{
	const struct trace_health *health = &iterator->trace.health;

	if (!health->lost_events && !health->lost_packets)
		return;
	open_packet(iterator, 0);
	close_packet(iterator);
	if (health->lost_events)
		give(iterator, message_of_lost_events(&iterator->maker, health->lost_events));
	if (health->lost_packets)
		give(iterator, message_of_lost_packets(&iterator->maker, health->lost_packets));
	open_packet(iterator, 0);
}

static void give_caveats(struct trace_iterator *iterator)
{
	caveat_list caveats = { 0 };

	caveats_of_trace(&caveats, &iterator->selector, iterator->events_by_root, MEASURE_EVENTS);
	caveats_of_names(&caveats, &iterator->stacks, NULL);
	vector_for_each(caveat, &caveats) {
		char *text = plain_text(caveat->message);

		message_warning("%s", text);
		free(text);
		if (caveat->doubt && open_packet(iterator, 0))
			give(iterator,
			     message_of_caveat(&iterator->maker, iterator->parameters, caveat));
	}
	caveats_deinit(&caveats);
}

static void read_all(void)
{
	struct trace_iterator *iterator = starting;

	iterator->error = trace_read_with_names(
		&iterator->trace,
		&(struct event_listener){ .event = give_event, .data = iterator });
	if (!iterator->error && !iterator->is_unwanted) {
		open_stream(iterator);
		give_losses(iterator);
		give_caveats(iterator);
		close_packet(iterator);
		give(iterator, message_of_stream_end(&iterator->maker));
	}
	iterator->has_ended = true;
}

static void reading_init(struct trace_iterator *iterator, bt_self_message_iterator *self,
			 const char *path, char *stack)
{
	const struct parameters *parameters =
		bt_self_component_get_data(bt_self_message_iterator_borrow_component(self));

	*iterator = (struct trace_iterator){
		.trace = { .path = path, .stacks = &iterator->stacks },
		.parameters = parameters,
	};
	iterator->stack = stack;
	stack_table_init(&iterator->stacks, trace_namer_create(&parameters->search));
	selector_init(&iterator->selector, &iterator->everything, &iterator->trace);
	message_maker_init(&iterator->maker, self,
			   parameters->is_like_ctf ? PAYLOAD_LIKE_CTF : PAYLOAD_PLAIN,
			   &iterator->trace);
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

static void reading_deinit(struct trace_iterator *iterator)
{
	iterator->is_unwanted = true;
	if (iterator->has_begun)
		go_on_reading(iterator);
	message_maker_deinit(&iterator->maker);
	selector_deinit(&iterator->selector);
	trace_info_deinit(&iterator->trace);
	trace_namer_destroy(iterator->stacks.namer);
	stack_table_deinit(&iterator->stacks);
	free(iterator->error);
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

	if (stack == MAP_FAILED)
		return BT_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD_STATUS_MEMORY_ERROR;
	mprotect(stack, GUARD_SIZE, PROT_NONE);
	iterator = xcalloc(1, sizeof(*iterator));
	reading_init(iterator, self, path, stack);
	bt_self_message_iterator_set_data(self, iterator);
	/* This tells babeltrace2 that our messages have times, by which it can skip them. */
	bt_self_message_iterator_configuration_set_can_seek_forward(configuration, BT_TRUE);
	return BT_MESSAGE_ITERATOR_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

void trace_iterator_deinit(bt_self_message_iterator *self)
{
	struct trace_iterator *iterator = bt_self_message_iterator_get_data(self);

	reading_deinit(iterator);
	munmap(iterator->stack, STACK_SIZE);
	free(iterator);
}

bt_message_iterator_class_seek_beginning_method_status
trace_iterator_rewind(bt_self_message_iterator *self)
{
	struct trace_iterator *iterator = bt_self_message_iterator_get_data(self);

	reading_deinit(iterator);
	reading_init(iterator, self, iterator->trace.path, iterator->stack);
	return BT_MESSAGE_ITERATOR_CLASS_SEEK_BEGINNING_METHOD_STATUS_OK;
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
