/* SPDX-License-Identifier: MIT */
#include "tool/cli/record_request.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "common/format/context_name.h"
#include "common/format/stack_text.h"
#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/doctor/under.h"
#include "tool/model/moment.h"
#include "tool/record/plan/event_rules.h"

#define SMALLEST_MAX_SIZE (64 * KIBIBYTE)
#define SMALLEST_KEEP_SIZE MEBIBYTE
#define DEFAULT_FREQUENCY "999"
#define HIGHEST_FREQUENCY 20000
#define DEFAULT_MIN_WAIT 100000

const struct cli_option record_options[] = {
	{ "output", 'o', "DIRECTORY", "where the trace goes (default: a new directory here)" },
	{ "force", 'f', NULL, "replace the trace that is there" },
	{ "pid", 'p', "PIDS", "record these running processes and their children, not a command" },
	{ "duration", 'd', "TIME", "stop recording after this long, such as 30s or 10m" },
	{ "heap", 0, NULL, "record allocations and frees" },
	{ "sample", 0, "SIZE", "record one allocation for each SIZE bytes, such as 512K" },
	{ "reachability", 0, NULL, "at exit, find the blocks that nothing points to" },
	{ "free-stacks", 0, NULL, "give frees a stack too" },
	{ "cpu", 0, NULL, "sample each thread's stack by its CPU time" },
	{ "frequency", 0, "HZ", "of those samples (default: 999)" },
	{ "waits", 0, NULL, "record the calls that block" },
	{ "min-wait", 0, "TIME", "the shortest wait to record (default: 100us)" },
	{ "locks", 0, NULL, "record pthread mutexes" },
	{ "functions", 0, NULL, "record entries and exits (needs -finstrument-functions)" },
	{ "mmap", 0, NULL, "record mmap, munmap and mremap" },
	{ "fds", 0, NULL, "record the opening and closing of file descriptors" },
	{ "event", 'e', "PATTERN", "record these tracepoints, such as 'myapp:*'" },
	{ "kernel", 'k', "EVENTS", "add these kernel tracepoints, with their user stacks" },
	{ "filter", 0, "EXPRESSION", "keep the events that pass this LTTng filter" },
	{ "under", 0, "FUNCTION", "keep the events with this function in their stack" },
	{ "under-library", 0, "NAME", "keep the events with this library in their stack" },
	{ "stacks", 0, "FORM", "id (default), user, names or modules" },
	{ "depth", 0, "N", "the most frames in a stack (default: 128)" },
	{ "unwinder", 0, "NAME", "auto (default), fp or libunwind" },
	{ "compact", 0, NULL, "pack what our hooks see: the default, and by far the fastest" },
	{ "no-compact", 0, NULL, "write an ordinary LTTng event for each call" },
	{ "buffer-size", 0, "SIZE", "of the memory that events wait in (default: up to 16M)" },
	{ "max-size", 0, "SIZE",
	  "stop when the trace is this large; with --keep, delete the oldest" },
	{ "keep", 0, "LIMIT", "delete the oldest events beyond a size (1G) or a time (2h)" },
	{ "lossy", 0, NULL, "drop events rather than slow the program" },
	{ "snapshot", 0, NULL, "keep the last events in memory; write at exit or on SIGUSR1" },
	{ "url", 0, "net://HOST", "stream to lttng-relayd instead of a directory" },
	{ "print-script", 0, NULL, "print the equivalent lttng commands, and run nothing" },
	{ 0 },
};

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

/* As it goes into a context's name. */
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

/* So 10m is ten minutes, and 10M ten mebibytes. */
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
	/* The recording is meant to go on, so the oldest events make room. */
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

static void choose_events(struct request *request, const struct cli_arguments *arguments)
{
	request->sources = (cli_find(arguments, "heap") ? SOURCE_HEAP : 0) |
			   (cli_find(arguments, "cpu") ? SOURCE_CPU : 0) |
			   (cli_find(arguments, "waits") ? SOURCE_WAITS : 0) |
			   (cli_find(arguments, "locks") ? SOURCE_LOCKS : 0) |
			   (cli_find(arguments, "functions") ? SOURCE_FUNCTIONS : 0) |
			   (cli_find(arguments, "fds") ? SOURCE_DESCRIPTORS : 0) |
			   (cli_find(arguments, "mmap") ? SOURCE_MAPPINGS : 0);
	vector_for_each(use, &arguments->uses) {
		if (is_use_of(use, "event"))
			strings_split_unique(&request->patterns, use->value, ", ");
		else if (is_use_of(use, "kernel"))
			strings_split_unique(&request->kernel_events, use->value, ", ");
	}
	if (cli_find(arguments, "frequency") && !(request->sources & SOURCE_CPU))
		message_fatal(
			"--frequency is that of CPU samples, which are not being recorded. Add --cpu.");
	if (cli_find(arguments, "min-wait") && !(request->sources & SOURCE_WAITS))
		message_fatal(
			"--min-wait is a limit on waits, which are not being recorded. Add --waits.");
	if (!request->sources && !request->patterns.count) {
		request->sources = SOURCE_HEAP;
		strings_add_unique(&request->patterns, "*");
	}
	if (cli_find(arguments, "reachability"))
		request->sources |= SOURCE_HEAP | SOURCE_SCAN;
	if (request->free_stacks || request->sample_bytes)
		request->sources |= SOURCE_HEAP;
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
		{ "keep", "url", "the files are the relay's to delete" },
		{ "keep", "print-script", "record itself deletes the old chunks" },
		{ "duration", "print-script", "record itself keeps the time" },
		{ "reachability", "keep",
		  "a block may be lost long before the exit, and its stack be deleted" },
		{ "pid", "print-script", "LTTng cannot enter a running process" },
		{ "waits", "print-script", "calls are timed only under record itself" },
		{ "fds", "print-script", "descriptors are followed only under record itself" },
		{ "cpu", "print-script", "threads are sampled only under record itself" },
		{ "cpu", "reachability",
		  "each sample leaves the registers on the stack, where they would keep lost blocks alive" },
		{ "reachability", "sample", "the scan must know every block" },
		{ "reachability", "pid", "the scan must know every block" },
		{ "reachability", "snapshot",
		  "a block may be lost long before the exit, and a snapshot would lack its stack" },
		{ "reachability", "print-script", "a process is scanned only under record itself" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		if (cli_find(arguments, refused[i].option) && cli_find(arguments, refused[i].other))
			message_fatal("--%s cannot go with --%s: %s. Leave one of them out.",
				      refused[i].option, refused[i].other, refused[i].reason);
	}
}

/* Whether a flag asks for what only ordinary events have. */
static bool needs_ordinary_events(const struct request *request,
				  const struct cli_arguments *arguments)
{
	static const char *const flags[] = { "no-compact", "filter", "under", "under-library",
					     "print-script" };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (cli_find(arguments, flags[i]))
			return true;
	}
	return strcmp(cli_value(arguments, "stacks", "id"), "id") != 0 ||
	       sources_named_by_patterns(request);
}

static void choose_packing(struct request *request, const struct cli_arguments *arguments)
{
	const char *form = cli_value(arguments, "stacks", "id");
	const bool insists = cli_find(arguments, "compact");

	if (insists && (!strcmp(form, "names") || !strcmp(form, "modules")))
		message_fatal(
			"--compact cannot go with --stacks %s: it packs addresses, which are named when the trace is read. Leave one of them out.",
			form);
	request->is_packed = insists || !needs_ordinary_events(request, arguments);
}

/* Such as "myapp-20250131-120000", of characters that LTTng takes in a session's name. */
static char *name_after(const char *program)
{
	time_t now = time(NULL);
	char date[32], *name;

	strftime(date, sizeof(date), "%Y%m%d-%H%M%S", localtime(&now));
	name = xformat("%.32s-%s", path_base_name(program), date);
	for (char *byte = name; *byte; byte++) {
		if (!isalnum((unsigned char) *byte) && (*byte != '-' || byte == name))
			*byte = '_';
	}
	return name;
}

static void choose_output(struct request *request, const struct cli_arguments *arguments)
{
	const char *typed = cli_value(arguments, "output", NULL);
	char *path;

	request->url = cli_value(arguments, "url", NULL);
	if (request->url && typed)
		message_fatal("--url sends the trace to a relay, so it cannot go to -o as well");
	if (request->url && !string_starts_with(request->url, "net://") &&
	    !string_starts_with(request->url, "net6://"))
		message_fatal(
			"--url takes net://HOST or net://HOST:CONTROL_PORT:DATA_PORT, not '%s'",
			request->url);
	if (request->url)
		return;
	/* The process id keeps apart recordings that start in the same second. */
	path = typed ? path_expand_home(typed)
		     : xformat("trace-%s-%d", request->session_name, (int) getpid());
	request->output = path_absolute(path);
	free(path);
	/* LTTng refuses a path that goes up. */
	if (strstr(request->output, "/..")) {
		path = request->output;
		request->output = path_resolve(path);
		free(path);
	}
	for (size_t end = strlen(request->output); end > 1 && request->output[end - 1] == '/';)
		request->output[--end] = '\0';
}

void request_init(struct request *request, const struct cli_arguments *arguments)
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
		.min_wait =
			time_option(arguments, "min-wait", 0, "50us or 2ms") ?: DEFAULT_MIN_WAIT,
		.buffer_size = size_option(arguments, "buffer-size"),
		.max_size = size_option(arguments, "max-size"),
		.prints_script = cli_find(arguments, "print-script"),
		.force = cli_find(arguments, "force"),
		.free_stacks = cli_find(arguments, "free-stacks"),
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
	request->session_name = name_after(request->pids.count ? cli_value(arguments, "pid", NULL)
							       : request->command[0]);
	choose_events(request, arguments);
	refuse_conflicts(arguments);
	choose_packing(request, arguments);
	choose_output(request, arguments);
}

void request_set_filter(struct request *request, const struct cli_arguments *arguments,
			const struct target *target, struct findings *findings)
{
	const char *unwinder = unwinder_option(arguments);
	string_list all_of = { 0 }, any_of = { 0 };

	vector_for_each(use, &arguments->uses) {
		if (is_use_of(use, "filter"))
			strings_add_unique(&all_of, "(%s)", use->value);
		else if (is_use_of(use, "under"))
			vector_push(&any_of,
				    under_function(findings, target, use->value, unwinder));
		else if (is_use_of(use, "under-library"))
			vector_push(&any_of, under_library(findings, target, use->value, unwinder));
	}
	/* Last, since it is what walks the stack. */
	if (any_of.count) {
		char *under = strings_join(&any_of, " || ");

		strings_add_unique(&all_of, "(%s)", under);
		free(under);
	}
	request->filter = all_of.count ? strings_join(&all_of, " && ") : NULL;
	strings_deinit(&any_of);
	strings_deinit(&all_of);
}
