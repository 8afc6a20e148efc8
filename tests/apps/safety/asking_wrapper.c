/* Stands for an interposer. Each event's label is the id that it was given for the same stack. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TP_IP_PARAM ((void *) number)
#include "inproc/provider/private_api.h"
#include "inproc/provider/stack_numbers.h"
#include "mark.h"
#include "provider/common.h"

#ifndef DEPTH
#define DEPTH STACK_DEFAULT_DEPTH
#endif

enum {
	MAX_STACKS = 1024
};

static struct stack_numbers numbers;
static uint64_t ids[MAX_STACKS];
static unsigned defined_count;

static struct stack_number_table *make_table(size_t size)
{
	struct stack_number_table *table =
		calloc(1, sizeof(*table) + size * sizeof(struct numbered_stack));

	table->mask = size - 1;
	return table;
}

static uint64_t define(uint64_t id, const uintptr_t *frames, unsigned count, enum stack_end end)
{
	struct numbered_stack *entry;

	if (!numbers.table->mask)
		numbers.table = make_table(MAX_STACKS);
	entry = stack_number_entry(numbers.table, id);
	REQUIRE(!entry->number && count && ++defined_count < MAX_STACKS);
	ids[defined_count] = id;
	*entry = (struct numbered_stack){ id, defined_count };
	return defined_count;
}

__attribute__((constructor)) static void load(void)
{
	numbers.options = (struct context_options){ .form = CONTEXT_FORM_ID, .depth = DEPTH };
	numbers.table = make_table(1);
	numbers.define = define;
}

void ask(void)
{
	uintptr_t ip = (uintptr_t) __builtin_return_address(0);
	char label[32];

	snprintf(label, sizeof(label), "%lu",
		 ids[lttng_ust_callstack_private_number(ip, &numbers)]);
	MARK(label, (long) ip);
}

void tell_of_fork(void)
{
	lttng_ust_callstack_private_forked();
	/* The numbers start over, and each now stands for another stack than it did. */
	numbers.table = make_table(1);
	defined_count = 1;
}
