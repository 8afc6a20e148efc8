/* SPDX-License-Identifier: MIT */
#include "tool/cli/analysis.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#include <unistd.h>

#include "tool/analyse/resident/page_list_choice.h"
#include "tool/analyse/select/interpreter.h"
#include "tool/base/system/last_trace.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/base/util/progress.h"
#include "tool/base/util/shell.h"
#include "tool/read/files/pack_file.h"
#include "tool/read/naming/trace_namer.h"
#include "tool/show/formats/escape.h"
#include "tool/symbol/elf_info.h"

const struct cli_option analysis_options[] = {
	{ "event", 'e', "PATTERN", "only events with this name, such as malloc or 'myapp:*'" },
	{ "pid", 'p', "PID[,PID...]", "only these processes" },
	{ "tid", 't', "TID[,TID...]", "only these threads, by number or by name" },
	{ "begin", 0, "TIME", "from this time: 1.5 or 200ms into the trace, or 14:03:07" },
	{ "end", 0, "TIME", "up to this time" },
	{ "focus", 0, "PATTERN", "only stacks that hold such a function" },
	{ "ignore", 0, "PATTERN", "leave out stacks that hold such a function" },
	{ "between", 0, "EVENT_A EVENT_B", "only what a thread does between these two events" },
	{ "key", 0, "FIELD", "pair the two events by this field" },
	{ "field", 0, "NAME=VALUE", "only events or stretches with this value; also != < >" },
	{ "label", 0, "EVENT KEY TEXT", "name each KEY by the field TEXT of that event" },
	{ "heap", 0, "NAME", "only this allocator: malloc, a custom one's name, or fd" },
	{ "all", 0, NULL, "include what LTTng and the system libraries do for themselves" },
	{ "depth", 0, "N", "show at most N frames of a stack" },
	{ "full-names", 0, NULL, "show parameters and every template argument" },
	{ "sysroot", 0, "DIRECTORY", "where the traced machine's files are" },
	{ "symbols", 0, "PATH", "a binary or debug file to use, or a directory of them" },
	{ "output", 'o', "FILE", "write to FILE, not to the standard output" },
	{ 0 },
};

static int64_t parse_positive(const char *text, const char *option)
{
	char *end;
	long long number = strtoll(text, &end, 10);

	if (end == text || *end || number < 1)
		message_fatal("--%s takes a whole number of at least 1, not '%s'", option, text);
	return number;
}

size_t analysis_count_option(const struct cli_arguments *arguments, const char *name)
{
	const char *text = cli_value(arguments, name, NULL);

	return text ? parse_positive(text, name) : 0;
}

static void add_ids(struct analysis *analysis, const struct cli_use *use)
{
	struct selection *selection = &analysis->selection;
	bool is_thread = !strcmp(use->option->name, "tid");
	char *copy = xstrdup(use->value), *rest = copy;

	while (rest) {
		const char *word = strsep(&rest, ",");

		if (is_thread && word[strspn(word, " +-0123456789")])
			vector_push(&selection->thread_names,
				    string_pool_intern(&analysis->stacks.strings, word));
		else
			vector_push(is_thread ? &selection->tids : &selection->pids,
				    parse_positive(word, use->option->name));
	}
	free(copy);
}

/* As in babeltrace2 and lttng, commas separate event names. They can be part of a function's. */
static void add_event_patterns(struct analysis *analysis, const char *list)
{
	char *copy = xstrdup(list), *rest = copy;

	while (rest)
		vector_push(&analysis->selection.events,
			    string_pool_intern(&analysis->stacks.strings, strsep(&rest, ",")));
	free(copy);
}

static void parse_moment(const struct cli_use *use, struct moment *ret)
{
	if (!moment_parse(use->value, ret))
		message_fatal(
			"--%s takes seconds into the trace (1.5, 200ms) or a local time (14:03:07, '2024-05-01 14:03:07'), not '%s'",
			use->option->name, use->value);
}

static char *parse_directory(const struct cli_use *use)
{
	char *expanded = path_expand_home(use->value);
	char *directory = realpath(expanded, NULL);
	struct stat status;

	if (!directory || stat(directory, &status) || !S_ISDIR(status.st_mode))
		message_fatal("--%s needs a directory, and '%s' is none: %s", use->option->name,
			      use->value, strerror(directory ? ENOTDIR : errno));
	free(expanded);
	return directory;
}

static void add_symbols(struct symbol_search *search, const char *value)
{
	char *expanded = path_expand_home(value), *path = path_absolute(expanded);
	struct elf_info file;
	struct stat status;

	free(expanded);
	if (!stat(path, &status) && S_ISDIR(status.st_mode)) {
		vector_push(&search->directories, path);
		return;
	}
	if (!elf_info_init(&file, path))
		message_fatal(
			"--symbols needs a directory, a binary or a debug file, and '%s' is none: %s",
			value, errno == ENOEXEC ? "It is not an ELF file" : strerror(errno));
	elf_info_deinit(&file);
	vector_push(&search->files, path);
}

static void add_field_test(struct selection *selection, const char *typed)
{
	struct field_test test;
	const char *advice = field_test_parse(typed, &test);

	if (advice)
		message_fatal("cannot read --field '%s'. %s.", typed, advice);
	vector_push(&selection->field_tests, test);
}

/* --key is the resource's if there is one, and otherwise the stretches'. */
static void apply_pairing(struct selection *selection, const struct cli_arguments *arguments)
{
	const struct cli_use *resource = cli_find(arguments, "resource");
	const char *key = cli_value(arguments, "key", NULL);

	selection->resource_size = cli_value(arguments, "size", NULL);
	if (resource && !key)
		message_fatal(
			"--resource needs --key, to say which field tells one resource from another: --resource %s %s --key id",
			resource->value, resource->second_value);
	if (selection->resource_size && !resource)
		message_fatal(
			"--size needs --resource: --resource OPEN CLOSE --key FIELD --size %s",
			selection->resource_size);
	if (key && !resource && !selection->opening_event && !cli_find(arguments, "ros2"))
		message_fatal(
			"--key needs --between or --resource, to say which two events it pairs");
	if (resource && !strcmp(resource->value, resource->second_value))
		message_fatal(
			"--resource needs two different events: the one that opens, and the one that closes");
	*(resource ? &selection->resource_key : &selection->stretch_key) = key;
	if (resource) {
		selection->resource_open = resource->value;
		selection->resource_close = resource->second_value;
	}
}

static void apply_option(struct analysis *analysis, const struct cli_use *use)
{
	struct selection *selection = &analysis->selection;
	const char *name = use->option->name;

	if (!strcmp(name, "event")) {
		add_event_patterns(analysis, use->value);
	} else if (!strcmp(name, "pid") || !strcmp(name, "tid")) {
		add_ids(analysis, use);
	} else if (!strcmp(name, "begin") || !strcmp(name, "end")) {
		parse_moment(use, *name == 'b' ? &selection->begin : &selection->end);
	} else if (!strcmp(name, "focus") || !strcmp(name, "ignore")) {
		vector_push(*name == 'f' ? &selection->focus : &selection->ignore, use->value);
	} else if (!strcmp(name, "heap")) {
		vector_push(&selection->heaps, use->value);
	} else if (!strcmp(name, "between")) {
		selection->opening_event = use->value;
		selection->closing_event = use->second_value;
	} else if (!strcmp(name, "field")) {
		add_field_test(selection, use->value);
	} else if (!strcmp(name, "label")) {
		vector_push(
			&selection->labels,
			(struct label_source){ use->value, use->second_value, use->third_value });
	} else if (!strcmp(name, "sysroot")) {
		free(analysis->search.sysroot);
		analysis->search.sysroot = parse_directory(use);
	} else if (!strcmp(name, "symbols")) {
		add_symbols(&analysis->search, use->value);
	}
}

static char *quote_selecting_options(const struct cli_arguments *arguments)
{
	string_list words = { 0 };
	char *text;

	vector_for_each(use, &arguments->uses) {
		if (fnmatch("@(event|pid|tid|begin|end|focus|ignore|between|key|field|label|resource|size|ros2|heap|all|suppressions)",
			    use->option->name, FNM_EXTMATCH))
			continue;
		vector_push(&words, xformat("--%s", use->option->name));
		if (use->option->values)
			vector_push(&words, shell_quote(use->value));
		if (use->second_value)
			vector_push(&words, shell_quote(use->second_value));
		if (use->third_value)
			vector_push(&words, shell_quote(use->third_value));
	}
	text = strings_join(&words, " ");
	strings_deinit(&words);
	return text;
}

static char *choose_trace(const struct cli_arguments *arguments)
{
	char *path = arguments->operand_count ? path_expand_home(arguments->operands[0])
					      : last_trace_path();

	if (!path)
		message_fatal(
			"no trace was given, and there is no last recording. Give a trace's directory, or run '" TOOL_NAME
			" record -- PROGRAM' first.");
	return path;
}

static bool is_capable_terminal(int fd)
{
	return isatty(fd) && strcmp(getenv("TERM") ?: "", "dumb") != 0;
}

static void note_server_wait(const struct module *module)
{
	char *name = plain_text(module->name);

	progress_hide();
	message_note("waiting for debuginfod to send the debug information of %s", name);
	free(name);
}

void analysis_init(struct analysis *analysis, const struct cli_arguments *arguments)
{
	const char *output = cli_value(arguments, "output", "-");
	const struct selection *selection = &analysis->selection;
	struct destination destination = { 0 };

	*analysis = (struct analysis){ .depth = analysis_count_option(arguments, "depth") };
	stack_table_init(&analysis->stacks, NULL);
	vector_for_each(use, &arguments->uses)
		apply_option(analysis, use);
	apply_pairing(&analysis->selection, arguments);
	if (period_is_backwards(&selection->begin, &selection->end))
		message_fatal("--begin is later than --end");
	analysis->selection.includes_internals = cli_find(arguments, "all");
	analysis->selection.wants_descriptors =
		selection->heaps.count == 1 && !strcmp(selection->heaps.items[0], DESCRIPTOR_HEAP);
	analysis->selecting_options = quote_selecting_options(arguments);
	analysis->trace_path = choose_trace(arguments);
	for (int i = 1; i < arguments->operand_count; i++)
		vector_push(&analysis->other_paths, path_expand_home(arguments->operands[i]));
	analysis->output_path = strcmp(output, "-") != 0 ? path_expand_home(output) : NULL;
	analysis->search.note_wait = note_server_wait;
	analysis->stacks.namer = trace_namer_create(&analysis->search);
	analysis->current_directory = getcwd(NULL, 0);
	analysis->style = (struct text_style){
		.has_color = !analysis->output_path && is_capable_terminal(STDOUT_FILENO) &&
			     !*(getenv("NO_COLOR") ?: ""),
		.has_full_names = cli_find(arguments, "full-names"),
		.directory = analysis->current_directory,
		.keeps_all_frames = selection->includes_internals,
	};
	destination.path = analysis->output_path;
	destination_check(&destination);
	if (destination.failure)
		message_fatal("%s", destination.failure);
}

void analysis_deinit(struct analysis *analysis)
{
	trace_namer_destroy(analysis->stacks.namer);
	stack_table_deinit(&analysis->stacks);
	selection_deinit(&analysis->selection);
	symbol_search_deinit(&analysis->search);
	free(analysis->selecting_options);
	free(analysis->trace_path);
	strings_deinit(&analysis->other_paths);
	free(analysis->output_path);
	free(analysis->current_directory);
}

static void show_progress(double fraction)
{
	progress_show(PROGRESS_ON_OWN_LINE, "reading the trace: %.0f%%", fraction * 100);
}

static void read_once(struct trace_info *trace, struct event_listener listener,
		      bool may_show_progress)
{
	char *error;

	if (may_show_progress)
		listener.progress = show_progress;
	if (is_pack_file(trace->path) || trace->other_paths)
		pack_files_remove_on_signals();
	error = trace_read_with_names(trace, &listener);
	progress_hide();
	if (error)
		message_fatal("%s", plain_text(error));
}

static bool skip_event(void *data, const struct event *event)
{
	(void) data, (void) event;
	return true;
}

/* A thread may get its name after the events that are to be selected by it. */
static void find_thread_names(struct trace_info *trace, bool may_show_progress)
{
	struct trace_info whole = { .path = trace->path,
				    .other_paths = trace->other_paths,
				    .stacks = trace->stacks };

	read_once(&whole, (struct event_listener){ .event = skip_event }, may_show_progress);
	vector_for_each(thread, &whole.processes.threads)
		*annotation_at(&trace->final_thread_names, (*thread)->number) =
			thread_name(*thread);
	trace_info_deinit(&whole);
}

/* Which page list is the peak must be known before its turn. This reading skips the program's
 * calls.
 */
static void find_page_lists(struct trace_info *trace)
{
	struct trace_info whole = { .path = trace->path,
				    .other_paths = trace->other_paths,
				    .stacks = trace->stacks };

	read_once(&whole,
		  (struct event_listener){ .event = page_lists_add,
					   .data = trace,
					   .only_channels_with = KIND_BIT(EVENT_PAGE_LIST) },
		  false);
	trace_info_deinit(&whole);
}

struct interpreted_reading {
	struct interpreter interpreter;
	struct event_listener listener;
};

static bool interpret(void *data, const struct event *event)
{
	struct interpreted_reading *reading = data;
	struct event copy = *event;

	return !interpreter_apply(&reading->interpreter, &copy) ||
	       reading->listener.event(reading->listener.data, &copy);
}

void analysis_read(const struct analysis *analysis, struct trace_info *trace,
		   struct event_listener listener, bool may_show_progress)
{
	struct interpreted_reading reading = { .listener = listener };

	if (trace->path == analysis->trace_path && analysis->other_paths.count)
		trace->other_paths = &analysis->other_paths;
	if (analysis->selection.thread_names.count)
		find_thread_names(trace, may_show_progress);
	if (analysis->selection.wants_page_list)
		find_page_lists(trace);
	if (!selection_reads_fields(&analysis->selection)) {
		read_once(trace, listener, may_show_progress);
		return;
	}
	interpreter_init(&reading.interpreter, &analysis->selection, trace);
	read_once(trace, (struct event_listener){ .event = interpret, .data = &reading },
		  may_show_progress);
	interpreter_finish(&reading.interpreter);
}

bool analysis_close(struct destination *destination)
{
	const bool has_reader = destination_close(destination);

	if (destination->failure)
		message_fatal("%s", destination->failure);
	return has_reader;
}

void analysis_warn(const caveat_list *caveats)
{
	vector_for_each(caveat, caveats) {
		char *message = plain_text(caveat->message);

		message_warning("%s", message);
		free(message);
	}
}
