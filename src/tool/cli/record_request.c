/* SPDX-License-Identifier: MIT */
#include "tool/cli/record_request.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/model/moment.h"

#define SMALLEST_MAX_SIZE (64 * KIBIBYTE)
#define SMALLEST_KEEP_SIZE MEBIBYTE
#define DEFAULT_FREQUENCY "999"
#define HIGHEST_FREQUENCY 20000
#define DEFAULT_MIN_WAIT 100000
#define REAL_TIME_MIN_WAIT 10000

static const struct cli_option first_options[] = {
	{ "output", 'o', "DIRECTORY", "where the trace goes (default: a new directory here)" },
	{ "force", 'f', NULL, "overwrite an existing trace" },
	{ "pid", 'p', "PIDS", "record these running processes and their children, not a command" },
	{ "duration", 'd', "TIME", "stop recording after this long, such as 30s or 10m" },
	{ 0 },
};

static const struct cli_option last_options[] = {
	{ "event", 'e', "PATTERN", "record these tracepoints, such as 'myapp:*'" },
	{ "kernel", 'k', "EVENTS", "also record these kernel tracepoints, with user-space stacks" },
	{ "filter", 0, "EXPRESSION", "keep the events that pass this LTTng filter" },
	{ "under", 0, "FUNCTION", "keep the events with this function in their stack" },
	{ "under-library", 0, "NAME", "keep the events with this library in their stack" },
	{ "stacks", 0, "FORM", "id (default), user, names or modules" },
	{ "depth", 0, "N", "the most frames in a stack (default: 128)" },
	{ "unwinder", 0, "NAME", "auto (default), fp or libunwind" },
	{ "compact", 0, NULL,
	  "write compressed, packed events: the default, and by far the fastest" },
	{ "no-compact", 0, NULL, "write an ordinary LTTng event for each call" },
	{ "buffer-size", 0, "SIZE", "the size of the event buffers (default: up to 16M)" },
	{ "max-size", 0, "SIZE",
	  "stop when the trace is this large; with --keep, delete the oldest" },
	{ "keep", 0, "LIMIT", "delete the oldest events beyond a size (1G) or a time (2h)" },
	{ "lossy", 0, NULL, "drop events rather than slow the program" },
	{ "snapshot", 0, NULL, "keep the last events in memory; write at exit or on SIGUSR1" },
	{ "url", 0, "net://HOST", "stream to lttng-relayd instead of a directory" },
	{ "print-script", 0, NULL, "print the equivalent lttng commands, and run nothing" },
	{ "trace-is-temporary", 0, NULL, NULL }, /* for top */
	{ 0 },
};

static struct cli_option source_options[2 * MAX_SOURCES + 1];

const struct cli_option *const record_option_tables[] = { first_options, source_options,
							  last_options, NULL };

__attribute__((constructor)) static void list_source_options(void)
{
	struct cli_option *next = source_options;

	for (EACH_SOURCE(source)) {
		const struct source_option *flag = &source->flag, *tuning = &source->tuning;

		*next++ = (struct cli_option){ flag->name, 0, flag->value, flag->help };
		if (tuning->name)
			*next++ =
				(struct cli_option){ tuning->name, 0, tuning->value, tuning->help };
	}
}

static bool is_use_of(const struct cli_use *use, const char *name)
{
	return !strcmp(use->option->name, name);
}

static uint64_t size_option(const struct cli_arguments *arguments, const char *name)
{
	const char *text = cli_value(arguments, name, NULL);
	uint64_t size = 0;

	if (text && !size_parse(text, &size))
		message_fatal("--%s takes a size such as 512K, 64M or 2G, not '%s'", name, text);
	return size;
}

/* Returns the suffix for a context's name. */
static const char *unwinder_option(const struct cli_arguments *arguments)
{
	const char *text = cli_value(arguments, "unwinder", "auto");
	enum context_unwinder unwinder;

	if (!context_unwinder_parse(text, &unwinder))
		message_fatal("--unwinder takes auto, fp or libunwind, not '%s'", text);
	if (unwinder == CONTEXT_UNWINDER_AUTO)
		return "";
	return unwinder == CONTEXT_UNWINDER_FP ? "_fp" : "_libunwind";
}

static int64_t time_option(const struct cli_arguments *arguments, const char *name,
			   int64_t default_unit, const char *examples)
{
	const char *text = cli_value(arguments, name, NULL);
	int64_t time = 0;

	if (text && (!duration_parse(text, default_unit, &time) || !time))
		message_fatal("--%s takes a time such as %s, not '%s'", name, examples, text);
	return time;
}

static unsigned parse_number(const char *name, const char *text, unsigned highest)
{
	unsigned long number = strtoul(text, NULL, 10);

	if (text[strspn(text, "0123456789")] || !number || number > highest)
		message_fatal("--%s takes a number from 1 to %u, not '%s'", name, highest, text);
	return number;
}

/* pidof separates them by spaces, and pgrep by newlines or commas. */
static void choose_pids(struct request *request, const struct cli_arguments *arguments)
{
	string_list texts = { 0 };

	vector_for_each(use, &arguments->uses) {
		if (is_use_of(use, "pid"))
			strings_split_unique(&texts, use->value, ", \t\r\n");
	}
	vector_for_each(text, &texts)
		vector_push(&request->pids, parse_number("pid", *text, INT_MAX));
	strings_deinit(&texts);
}

/* A time is tried first, so 10m is ten minutes, and 10M is ten mebibytes. */
static void choose_keep(struct request *request, const struct cli_arguments *arguments)
{
	const char *text = cli_value(arguments, "keep", NULL);
	int64_t time;

	if (text && duration_parse(text, 0, &time) && time)
		request->keep_time = time;
	else if (text &&
		 (!text[strspn(text, "0123456789.")] || !size_parse(text, &request->keep_size)))
		message_fatal(
			"--keep takes a size such as 500M or 2G, or a time such as 30m or 2h, not '%s'",
			text);
	if (text && request->keep_size < SMALLEST_KEEP_SIZE &&
	    request->keep_time < NANOSECONDS_PER_SECOND)
		message_fatal("--keep must be at least 1M or 1s, not '%s'", text);
	/* With --keep, --max-size deletes the oldest events and does not stop the recording. */
	if (text && request->max_size) {
		if (request->max_size < SMALLEST_KEEP_SIZE)
			message_fatal("with --keep, --max-size must be at least 1M");
		request->keep_size = MIN(request->keep_size ?: UINT64_MAX, request->max_size);
		request->max_size = 0;
	}
}

static char *context_option(const struct cli_arguments *arguments, bool is_read_in_parts)
{
	const char *form = cli_value(arguments, "stacks", is_read_in_parts ? "user" : "id");
	const char *depth_text = cli_value(arguments, "depth", NULL);
	struct context_options options = { 0 };
	unsigned depth;

	if (strchr(form, '_') || !context_name_parse(form, &options))
		message_fatal("--stacks takes id, user, names or modules, not '%s'", form);
	if (!depth_text)
		return xformat("%s%s", form, unwinder_option(arguments));
	if (!context_depth_parse(depth_text, &depth))
		message_fatal("--depth takes a number from 1 to %d, not '%s'", STACK_MAX_DEPTH,
			      depth_text);
	return xformat("%s%s_%u", form, unwinder_option(arguments), depth);
}

static bool is_implied(const struct cli_arguments *arguments, const struct event_source *implied)
{
	for (EACH_SOURCE(source)) {
		if (source->implies & implied->id && cli_find(arguments, source->flag.name))
			return true;
	}
	return false;
}

static void choose_events(struct request *request, const struct cli_arguments *arguments)
{
	for (EACH_SOURCE(source)) {
		const char *flag = source->flag.name, *tuning = source->tuning.name;

		if (cli_find(arguments, flag))
			request->sources |= source->id;
		else if (tuning && cli_find(arguments, tuning) && !is_implied(arguments, source))
			message_fatal("--%s has no effect without --%s. Add --%s.", tuning, flag,
				      flag);
	}
	vector_for_each(use, &arguments->uses) {
		if (is_use_of(use, "event"))
			strings_split_unique(&request->patterns, use->value, ", ");
		else if (is_use_of(use, "kernel"))
			strings_split_unique(&request->kernel_events, use->value, ", ");
		else if (is_use_of(use, "filter"))
			strings_add_unique(&request->conditions, "%s", use->value);
		else if (is_use_of(use, "under"))
			strings_add_unique(&request->under_functions, "%s", use->value);
		else if (is_use_of(use, "under-library"))
			strings_add_unique(&request->under_libraries, "%s", use->value);
	}
}

static void refuse_together(const struct cli_arguments *arguments, const char *option,
			    const char *other, const char *reason)
{
	if (other && cli_find(arguments, option) && cli_find(arguments, other))
		message_fatal("--%s cannot go with --%s: %s. Leave one of them out.", option, other,
			      reason);
}

static void refuse_conflicts(const struct cli_arguments *arguments)
{
	static const char unfiltered[] =
		"LTTng filters whole events, and a packed one holds thousands of calls";
	static const struct {
		const char *option, *other, *reason;
	} refused[] = {
		{ "compact", "filter", unfiltered },
		{ "compact", "under", unfiltered },
		{ "compact", "under-library", unfiltered },
		{ "compact", "no-compact", "they are opposites" },
		{ "compact", "print-script", "the packed calls reach LTTng through record itself" },
		{ "keep", "snapshot", "a snapshot keeps only the last events already" },
		{ "keep", "url",
		  "the trace is on the relay, where record cannot delete old chunks" },
		{ "keep", "print-script", "record itself deletes the old chunks" },
		{ "duration", "print-script", "the script has no timer" },
		{ "pid", "print-script", "the lttng command cannot attach to a running process" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		refuse_together(arguments, refused[i].option, refused[i].other, refused[i].reason);
	for (EACH_SOURCE(source)) {
		for (size_t i = 0; i < ARRAY_SIZE(source->conflicts); i++)
			refuse_together(arguments, source->flag.name, source->conflicts[i].option,
					source->conflicts[i].reason);
	}
}

static enum packing packing_option(const struct cli_arguments *arguments)
{
	const char *form = cli_value(arguments, "stacks", "id");

	if (!cli_find(arguments, "compact"))
		return cli_find(arguments, "no-compact") || strcmp(form, "id") != 0
			       ? PACKING_NEVER
			       : PACKING_IF_POSSIBLE;
	if (!strcmp(form, "names") || !strcmp(form, "modules"))
		message_fatal(
			"--compact cannot go with --stacks %s: it packs addresses, which are named when the trace is read. Leave one of them out.",
			form);
	return PACKING_ALWAYS;
}

static const char *url_option(const struct cli_arguments *arguments)
{
	const char *url = cli_value(arguments, "url", NULL);

	if (url && cli_find(arguments, "output"))
		message_fatal("--url sends the trace to a relay, so it cannot go to -o as well");
	if (url && !string_starts_with(url, "net://") && !string_starts_with(url, "net6://"))
		message_fatal(
			"--url takes net://HOST or net://HOST:CONTROL_PORT:DATA_PORT, not '%s'",
			url);
	return url;
}

bool request_init(struct request *request, const struct cli_arguments *arguments)
{
	vector_for_each(use, &arguments->uses) {
		if (use->option->values && !use->value[strspn(use->value, ", ")])
			message_fatal("--%s needs a value: --%s %s", use->option->name,
				      use->option->name, use->option->values);
	}
	*request = (struct request){
		.command = arguments->operands,
		.duration = time_option(arguments, "duration", NANOSECONDS_PER_SECOND,
					"30s, 10m or 2h"),
		.sample_bytes = size_option(arguments, "sample"),
		.frequency = parse_number("frequency",
					  cli_value(arguments, "frequency", DEFAULT_FREQUENCY),
					  HIGHEST_FREQUENCY),
		.min_wait = time_option(arguments, "min-wait", 0, "50us or 2ms")
				    ?: cli_find(arguments, "realtime") ? REAL_TIME_MIN_WAIT
								       : DEFAULT_MIN_WAIT,
		.buffer_size = size_option(arguments, "buffer-size"),
		.max_size = size_option(arguments, "max-size"),
		.prints_script = cli_find(arguments, "print-script"),
		.force = cli_find(arguments, "force"),
		.is_trace_temporary = cli_find(arguments, "trace-is-temporary"),
		.unwinder = unwinder_option(arguments),
		.lossy = cli_find(arguments, "lossy"),
		.snapshot = cli_find(arguments, "snapshot"),
	};
	if (request->max_size && request->max_size < SMALLEST_MAX_SIZE)
		message_fatal("--max-size must be at least %s",
			      size_for_typing(SMALLEST_MAX_SIZE).text);
	choose_pids(request, arguments);
	choose_keep(request, arguments);
	request->context = context_option(arguments, request->snapshot || request->sample_bytes ||
							     request_rolls(request));
	if (request->pids.count && arguments->operand_count)
		message_fatal(
			"--pid records a process that is running, so it takes no command. Leave one of them out.");
	if (!request->pids.count && !arguments->operand_count)
		message_fatal("no command to record. Put it last: " TOOL_NAME
			      " record -- ./myapp args");
	choose_events(request, arguments);
	refuse_conflicts(arguments);
	request->url = url_option(arguments);
	return request_complete(request, packing_option(arguments),
				cli_value(arguments, "pid", request->command[0]),
				cli_value(arguments, "output", NULL));
}
