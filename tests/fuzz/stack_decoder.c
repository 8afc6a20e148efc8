/* SPDX-License-Identifier: MIT */
/* Each line of the input is a context's value. They go through the decoder into one table of ids.
 */
#include <string.h>

#include "common/format/stack_text.h"
#include "fuzz.h"
#include "tool/read/trace/stack_values.h"

static struct mapping low_addresses = { .start = 0x10, .end = 0x1000, .bias = 0x10 };

static const struct mapping *by_address(struct locator *locator, uint64_t address)
{
	(void) locator;
	return address >= low_addresses.start && address < low_addresses.end ? &low_addresses
									     : NULL;
}

static struct module *by_name(struct locator *locator, const char *name)
{
	(void) locator;
	return *name == 'a' ? low_addresses.module : NULL;
}

static size_t depth_of(const struct call_tree *tree, uint32_t stack)
{
	size_t depth = 0;

	for (; !is_root(stack); stack = call_tree_caller(tree, stack))
		depth++;
	return depth;
}

static void read_value(struct stack_values *values, const uint8_t *line, size_t length)
{
	struct locator locator = { by_address, by_name, NULL, length % 2 };
	const struct call_tree *resolved = &values->table->tree;
	/* A copy of the exact size, so that a read past the value's end is caught. */
	char *text = memcpy(xcalloc(length, 1), line, length);
	uint32_t recorded = stack_values_add_text(values, text, length);
	uint32_t stack = stack_values_resolve(values, recorded, &locator);

	assert(stack_values_add_text(values, text, length) == recorded);
	assert(depth_of(&values->recorded, recorded) <= STACK_MAX_DEPTH);
	assert(depth_of(resolved, stack) == depth_of(&values->recorded, recorded));
	assert(call_tree_root(resolved, stack) == call_tree_root(&values->recorded, recorded));
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct stack_table table;
	struct stack_values values;

	stack_table_init(&table, NULL);
	stack_values_init(&values, &table);
	low_addresses.module = stack_table_add_module(&table, &(struct module){ .path = "/a" });
	for (size_t start = 0, length; start < size; start += length + 1) {
		const uint8_t *end = memchr(data + start, '\n', size - start);

		length = end ? (size_t) (end - data) - start : size - start;
		read_value(&values, data + start, length);
	}
	stack_values_deinit(&values);
	stack_table_deinit(&table);
	return 0;
}
