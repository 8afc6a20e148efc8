/* SPDX-License-Identifier: MIT */
#include "tool/show/formats/perfetto_events.h"

#include <inttypes.h>

#include "tool/analyse/select/folding.h"
#include "tool/show/formats/escape.h"

enum {
	FRAMES_PER_EVENT = 48
};

struct json *perfetto_output(struct perfetto *perfetto)
{
	struct json *json = &perfetto->json;

	if (!json->out) {
		json->out = destination_stream(&perfetto->report->destination);
		json_open(json, NULL, '{');
		json_text(json, "displayTimeUnit", "ns");
		json_open(json, "traceEvents", '[');
	}
	return json;
}

void perfetto_write_microseconds(struct json *json, const char *key, int64_t nanoseconds)
{
	char text[32];

	snprintf(text, sizeof(text), "%" PRId64 ".%03d", nanoseconds / 1000,
		 (int) llabs(nanoseconds % 1000));
	json_literal(json, key, text);
}

struct json *perfetto_begin_event(struct perfetto *perfetto, const char *phase, const char *name,
				  const struct process *process, int64_t tid, int64_t time)
{
	struct json *json = perfetto_output(perfetto);
	struct process_key machine_key = { process->key.host, process->key.pid_namespace, 0 };
	uint32_t *machine = hash_map_slot(&perfetto->machines, process_key_hash(&machine_key));
	int64_t offset;

	*machine = *machine ?: perfetto->machines.count;
	offset = (int64_t) (*machine - 1) << PERFETTO_PID_BITS;
	*annotation_at(&perfetto->is_process_used, process->number) = true;
	json_new_line(json);
	json_open(json, NULL, '{');
	json_text(json, "ph", phase);
	json_text(json, "name", name);
	json_number(json, "pid", offset + (process->key.pid ?: 1));
	json_number(json, "tid", offset + (tid ?: process->key.pid ?: 1));
	perfetto_write_microseconds(json, "ts", time - perfetto->report->trace->first_time);
	return json;
}

struct stack_speller {
	FILE *out;
	struct text_style style;
};

static void spell_place(void *data, const struct place *place)
{
	struct stack_speller *speller = data;

	text_write_place(speller->out, &speller->style, place);
	putc('\n', speller->out);
}

/* Writes a JSON string with a line for each frame. */
static void write_stack_string(FILE *out, uint32_t stack, const void *data)
{
	const struct report *report = data;
	struct stack_speller speller = { .style.has_full_names = report->style.has_full_names };
	enum stack_root root;
	size_t length;
	char *text;

	speller.out = memory_stream(&text, &length);
	root = visit_places(report->trace->stacks, stack, report->depth ?: FRAMES_PER_EVENT,
			    !report->style.keeps_all_frames, spell_place, &speller);
	fputs(text_of_root(root, true) ?: "", speller.out);
	fclose(speller.out);
	write_json_string(out, text, false);
	free(text);
}

void perfetto_write_stack(struct perfetto *perfetto, struct json *json, uint32_t stack)
{
	if (stack != ROOT_NO_STACK)
		json_literal(json, "callstack",
			     stack_texts_get(&perfetto->stacks, stack, write_stack_string,
					     perfetto->report));
}

void perfetto_write_arguments(struct perfetto *perfetto, struct json *json, const char *key,
			      const struct event *event)
{
	json_open(json, key, '{');
	json_fields(json, event, FIELDS_OF_PAYLOAD);
	perfetto_write_stack(perfetto, json, event->stack);
	json_close(json, '}');
}
