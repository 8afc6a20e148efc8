/* SPDX-License-Identifier: MIT */
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tool/base/system/last_trace.h"
#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"
#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/read/files/trace_status.h"
#include "tool/record/run/program.h"
#include "tool/show/formats/escape.h"
#include "tool/show/top/child_recorder.h"
#include "tool/show/top/top_screen.h"
#include "tool/symbol/symbolizer.h"

enum {
	REFRESH_MILLISECONDS = 1000,
	FIRST_READING_MILLISECONDS = 200,
	STATUS_TOP_FAILED = 2,
};

static const struct cli_option top_options[] = {
	{ "pid", 'p', "PID", "record this running process" },
	{ "sample", 0, "SIZE", "record one allocation for each SIZE bytes (default: 512K)" },
	{ "cpu", 0, NULL, "record CPU samples too, for the column CPU" },
	{ "waits", 0, NULL, "record blocking calls too, for the column Wait" },
	{ "keep", 0, "LIMIT", "how far back to look, as a time or a size (default: 10m)" },
	{ "output", 'o', "DIRECTORY", "keep the trace in this directory after top exits" },
	{ "by", 'b', "COLUMN", "live (default), growth, rate, cpu or wait" },
	{ "all", 0, NULL, "show the frames of the allocator and the C++ library too" },
	{ "full-names", 0, NULL, "show parameters and every template argument" },
	{ 0 },
};

static struct child_recorder own;
static volatile sig_atomic_t is_asked_to_quit;

static void ask_to_quit(int number)
{
	(void) number;
	is_asked_to_quit = true;
}

static void leave_terminal(void)
{
	top_screen_close();
	child_recorder_finish(&own);
}

static enum top_column parse_order(const char *name)
{
	static const char *const names[] = {
		[TOP_LIVE] = "live", [TOP_GROWTH] = "growth", [TOP_RATE] = "rate",
		[TOP_CPU] = "cpu",   [TOP_WAIT] = "wait",
	};

	for (enum top_column i = 0; i < TOP_COLUMNS; i++) {
		if (!strcmp(name, names[i]))
			return i;
	}
	message_fatal("--by takes live, growth, rate, cpu or wait, not '%s'", name);
}

/* Returns the trace to show, or NULL if top must start a recording. */
static char *find_trace(const struct cli_arguments *arguments)
{
	static const char *const recording_options[] = { "sample", "cpu", "waits", "keep",
							 "output" };
	struct stat status;
	char *path;

	if (cli_find(arguments, "pid") || arguments->operand_count > 1 ||
	    (arguments->operand_count &&
	     (!strcmp(arguments->operands[-1], "--") || stat(arguments->operands[0], &status) ||
	      !S_ISDIR(status.st_mode))))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(recording_options); i++) {
		if (cli_find(arguments, recording_options[i]))
			message_fatal(
				"--%s is for a recording that top makes. Give a command or --pid too.",
				recording_options[i]);
	}
	path = arguments->operand_count ? xstrdup(arguments->operands[0]) : last_trace_path();
	if (!path)
		message_fatal(
			"there is nothing to show. Give a command, --pid PID or a trace's directory.");
	return path;
}

static bool start_recording(const struct cli_arguments *arguments, enum top_column order)
{
	const char *output = cli_value(arguments, "output", NULL);
	char *trace = output ? path_expand_home(output) : NULL;
	string_list words = { 0 };
	bool has_started;

	vector_push(&words, xformat("--sample=%s", cli_value(arguments, "sample", "512K")));
	vector_push(&words, xformat("--keep=%s", cli_value(arguments, "keep", "10m")));
	vector_push(&words, xstrdup("--heap"));
	if (cli_find(arguments, "cpu") || order == TOP_CPU)
		vector_push(&words, xstrdup("--cpu"));
	if (cli_find(arguments, "waits") || order == TOP_WAIT)
		vector_push(&words, xstrdup("--waits"));
	vector_for_each(use, &arguments->uses) {
		if (!strcmp(use->option->name, "pid"))
			vector_push(&words, xformat("--pid=%s", use->value));
	}
	vector_push(&words, xstrdup("--"));
	for (char **word = arguments->operands; *word; word++)
		vector_push(&words, xstrdup(*word));
	has_started = child_recorder_start(&own, trace, &words);
	strings_deinit(&words);
	free(trace);
	return has_started;
}

/* Returns false if our own record has ended and left nothing to show. */
static bool show(struct top_screen *screen)
{
	struct top_table *table = screen->table;
	bool is_final = table->is_final, has_failed = false;
	int64_t next_reading =
		table->has_been_read ? clock_milliseconds() + REFRESH_MILLISECONDS : 0;
	char *trouble = NULL;

	do {
		int64_t start = clock_milliseconds(), spent;

		if (start >= next_reading && !is_final) {
			bool has_ended = own.directory && !child_recorder_is_running(&own);

			/* record may have refused a directory that holds an older trace. */
			has_failed = has_ended && own.status == STATUS_OWN_FAILURE;
			free(trouble);
			trouble = top_table_read(table);
			screen->trouble = trouble && own.pid && !table->has_been_read
						  ? "the recording is starting."
						  : trouble;
			has_failed |= has_ended && !table->has_been_read;
			is_final = has_ended || (!own.directory && table->is_final);
			/* Leave time for key presses, even if a large trace is slow to read. */
			spent = clock_milliseconds() - start;
			next_reading = start + MAX(2 * spent, table->has_been_read
								      ? REFRESH_MILLISECONDS
								      : FIRST_READING_MILLISECONDS);
		}
		top_screen_draw(screen);
	} while (!has_failed && !is_asked_to_quit &&
		 top_screen_take_key(
			 screen, is_final ? REFRESH_MILLISECONDS
					  : (int) MAX(next_reading - clock_milliseconds(), 0)) &&
		 !is_asked_to_quit);
	free(trouble);
	return !has_failed;
}

static int run_top(const struct cli_arguments *arguments)
{
	static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	char *path = find_trace(arguments), *directory = getcwd(NULL, 0);
	struct symbol_search search = { 0 };
	struct stack_table stacks;
	struct top_table table;
	struct top_screen screen = {
		.table = &table,
		.style = { .has_full_names = cli_find(arguments, "full-names"),
			   .directory = directory },
		.order = parse_order(cli_value(arguments, "by", "live")),
	};
	bool has_shown;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		message_fatal("top needs a terminal. In a script, use '" TOOL_NAME
			      " report TRACE --by live' or '--by growth'.");
	stack_table_init(&stacks, symbolizer_create(&search));
	top_table_init(&table, path, &stacks, cli_find(arguments, "all"));
	if (path) {
		struct trace_health health = { 0 };
		char *error = top_table_read(&table);

		/* A recording that has only just begun cannot be read yet. */
		trace_status_read(path, &health);
		if (error && !health.is_being_recorded)
			message_fatal("%s", plain_text(error));
		trace_health_deinit(&health);
		free(error);
	}
	for (size_t i = 0; i < ARRAY_SIZE(ending_signals); i++)
		sigaction(ending_signals[i], &(struct sigaction){ .sa_handler = ask_to_quit },
			  NULL);
	signal(SIGCHLD, SIG_DFL);
	atexit(leave_terminal);
	has_shown = top_screen_open() && (path || start_recording(arguments, screen.order));
	table.path = path ?: own.trace;
	has_shown = has_shown && show(&screen);
	leave_terminal();

	top_table_deinit(&table);
	symbolizer_destroy(stacks.namer);
	stack_table_deinit(&stacks);
	free(directory);
	free(path);
	return has_shown ? 0 : STATUS_TOP_FAILED;
}

COMMAND(top) = {
	.name = "top",
	.rank = 3,
	.summary = "Show the live heap, its growth, CPU time and waits by stack, as they change",
	.usage = "[OPTIONS] [TRACE | --pid PID | -- COMMAND [ARGUMENTS]]",
	.examples = "  " TOOL_NAME " top -- ./server\n"
		    "  " TOOL_NAME " top --pid 1234 --by growth\n"
		    "  " TOOL_NAME " top trace\n",
	.option_tables = (const struct cli_option *const[]){ top_options, NULL },
	.options_end_at_operand = true,
	.failure_status = STATUS_TOP_FAILED,
	.run = run_top,
};
