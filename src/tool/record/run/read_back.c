/* SPDX-License-Identifier: MIT */
#include "tool/record/run/read_back.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "tool/base/system/identity.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/string_pool.h"
#include "tool/read/files/streams.h"
#include "tool/read/trace/source.h"

/* The child writes NUL-terminated strings, each of which begins with one of these letters. */
enum finding_kind {
	FOUND_DISCARDED = 'd',
	FOUND_OWN_EVENTS = 'e',
	FOUND_MODULE = 'm',
	FOUND_PID = 'p',
	FOUND_ANY_PROCESS = 'a',
};

struct reading {
	const char *trace;
	bool counts_own_events;
	FILE *out;
	uint64_t pid_namespace, own_events;
	struct string_pool findings;
	struct hash_map counts; /* by the number of the finding */
};

/* Frees the finding. */
static void tell_once(struct reading *reading, char *finding)
{
	if (!(*hash_map_slot(&reading->counts, string_pool_add(&reading->findings, finding)))++)
		fwrite(finding, strlen(finding) + 1, 1, reading->out);
	free(finding);
}

/* A custom allocator's events are the program's: they come through the provider's C API. */
static bool is_own(const struct event_layout *layout)
{
	return !event_kind_is_bookkeeping(layout->kind) &&
	       fnmatch("lttng_ust_@(libc|callstack_!(heap)):*", layout->name, FNM_EXTMATCH) != 0;
}

static bool has_own_events(void *reading, struct channel_layout *channel)
{
	bool has = false;

	(void) reading;
	vector_for_each(layout, &channel->events) {
		layout->user_value = is_own(layout);
		has |= layout->user_value;
	}
	return has && channel->stacks.count;
}

static bool count_event(void *reading, const struct source_event *event)
{
	((struct reading *) reading)->own_events += event->layout->user_value;
	return true;
}

/* record gives these events a small channel of their own. */
static bool tells_of_processes(void *reading, struct channel_layout *channel)
{
	(void) reading;
	return (channel->kinds >> EVENT_MODULE | channel->kinds >> EVENT_PROCESS) & 1;
}

static bool tell_of_process(void *data, const struct source_event *event)
{
	struct reading *reading = data;

	if (event->layout->kind == EVENT_PROCESS)
		tell_once(reading, xformat("%c", FOUND_ANY_PROCESS));
	if (event->layout->kind == EVENT_MODULE) {
		char *build_id = source_hex(event, ROLE_BYTES);

		tell_once(reading, xformat("%c%s %s", FOUND_MODULE, build_id,
					   source_text(event, ROLE_TEXT)));
		free(build_id);
	} else if (event->layout->kind == EVENT_PROCESS &&
		   source_number(event, ROLE_PID_NAMESPACE, 0) == reading->pid_namespace) {
		tell_once(reading,
			  xformat("%c%" PRIu64, FOUND_PID, source_number(event, ROLE_PID, 0)));
	}
	return true;
}

/* Errors are ignored here, since report prints them later. */
static void read_with(struct reading *reading, struct source_listener listener)
{
	struct trace_health health = { 0 };

	listener.data = reading;
	free(source_read(reading->trace, NULL, &listener, &health));
	trace_health_deinit(&health);
}

static void read_trace(FILE *out, const void *wish)
{
	struct reading reading = *(const struct reading *) wish;

	reading.out = out;
	tell_once(&reading,
		  xformat("%c%" PRIu64, FOUND_DISCARDED, streams_count_discarded(reading.trace)));
	read_with(&reading, (struct source_listener){ .channel = tells_of_processes,
						      .event = tell_of_process });
	if (reading.counts_own_events)
		read_with(&reading, (struct source_listener){ .channel = has_own_events,
							      .event = count_event });
	tell_once(&reading, xformat("%c%" PRIu64, FOUND_OWN_EVENTS, reading.own_events));
}

bool read_back_init(struct read_back *ret, const char *trace, bool counts_own_events)
{
	struct stat own;
	const struct reading wish = { .trace = trace,
				      .counts_own_events = counts_own_events,
				      .pid_namespace =
					      stat("/proc/self/ns/pid", &own) ? 0 : own.st_ino };
	size_t size = 0;
	char *findings = identity_run(identity_of_daemons(), read_trace, &wish, -1, &size);

	*ret = (struct read_back){ 0 };
	for (size_t at = 0; at < size; at += strlen(findings + at) + 1) {
		const char *text = findings + at + 1;

		if (findings[at] == FOUND_DISCARDED)
			ret->discarded_events = strtoull(text, NULL, 10);
		else if (findings[at] == FOUND_OWN_EVENTS)
			ret->own_events = strtoull(text, NULL, 10);
		else if (findings[at] == FOUND_ANY_PROCESS)
			ret->has_processes = true;
		else if (findings[at] == FOUND_MODULE)
			vector_push(&ret->modules, xstrdup(text));
		else if (findings[at] == FOUND_PID)
			vector_push(&ret->pids, (int) strtol(text, NULL, 10));
	}
	free(findings);
	return size;
}

void read_back_deinit(struct read_back *read_back)
{
	strings_deinit(&read_back->modules);
	vector_deinit(&read_back->pids);
}
