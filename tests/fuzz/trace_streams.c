/* SPDX-License-Identifier: MIT */
/* The input is a metadata file and two stream files, with SEPARATOR between. All is read and used.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "tool/base/system/path.h"
#include "tool/read/decode/direct_reader.h"

#define SEPARATOR "<next file>"

static char directory[] = "/tmp/callstack-fuzz-XXXXXX";
static volatile size_t used;
static int open_fields;

static void remove_directory(void)
{
	if (path_empty_directory(directory))
		rmdir(directory);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	(void) argc, (void) argv;
	return !mkdtemp(directory) || atexit(remove_directory);
}

static void write_files(const uint8_t *data, size_t size)
{
	static const char *const names[] = { "metadata", "stream_0", "stream_1" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const uint8_t *end = memmem(data, size, SEPARATOR, strlen(SEPARATOR));
		size_t length = end ? (size_t) (end - data) : size;
		char *path = xformat("%s/%s", directory, names[i]);
		FILE *file;

		/* Overwriting a file makes some file systems write it to the disk. */
		unlink(path);
		file = fopen(path, "we");
		assert(file);
		fwrite(data, 1, length, file);
		fclose(file);
		free(path);
		length += end ? strlen(SEPARATOR) : 0;
		data += length;
		size -= length;
	}
}

static void use_text(struct field_visitor *visitor, const char *name, const char *text)
{
	(void) visitor;
	used += strlen(name ?: "") + strlen(text);
}

static void open_field(struct field_visitor *visitor, const char *name, bool is_array)
{
	use_text(visitor, name, is_array ? "[" : "{");
	open_fields++;
}

static void close_field(struct field_visitor *visitor, bool is_array)
{
	use_text(visitor, NULL, is_array ? "]" : "}");
	open_fields--;
}

static bool use_channel(void *data, struct channel_layout *channel)
{
	(void) data;
	used += strlen(channel->host);
	return true;
}

static void use_role(const struct source_event *event, enum role role)
{
	struct plain_value array = source_array(event, role);

	if (role_type(role) == MEMBER_TEXT)
		used += strlen(source_text(event, role));
	else if (role_type(role) != MEMBER_INTEGER)
		used += hash_buffer(array.data,
				    array.number * (role_type(role) == MEMBER_BYTES ? 1 : 8), 0);
}

static bool use_event(void *data, const struct source_event *event)
{
	struct field_visitor visitor = { use_text, use_text, use_text, open_field, close_field };

	(void) data;
	for (int role = 0; role < ROLE_LIMIT; role++)
		use_role(event, role);
	for (size_t i = 0; i < event->channel->stacks.count; i++) {
		const struct stack_value *stack = &event->stacks[i];

		assert(stack->type != STACK_VALUE_TEXT ||
		       strlen(stack->value.data) == stack->value.number);
	}
	event->visit_fields(&(struct event){ .fields = event->fields }, FIELDS_OF_PAYLOAD,
			    &visitor);
	event->visit_fields(&(struct event){ .fields = event->fields }, FIELDS_OF_CONTEXT,
			    &visitor);
	assert(!open_fields);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source_listener listener = { .channel = use_channel, .event = use_event };
	struct trace_health health = { 0 };
	trace_directories directories;
	trace_groups groups;

	write_files(data, size);
	free(trace_directories_find(directory, NULL, &directories, &health));
	assert(directories.count == 1);
	trace_groups_init(&groups, &directories, &health);
	direct_reader_run(&groups, &listener, &health);
	trace_groups_deinit(&groups);
	trace_directories_deinit(&directories);
	trace_health_deinit(&health);
	return 0;
}
