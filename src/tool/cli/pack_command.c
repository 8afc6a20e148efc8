/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/cli/analysis.h"
#include "tool/cli/command.h"
#include "tool/doctor/checks.h"
#include "tool/read/files/directories.h"
#include "tool/read/files/pack_file.h"
#include "tool/symbol/stored/stored_names.h"

static const struct cli_option pack_options[] = {
	{ "output", 'o', "FILE", "write to FILE (default: the trace's name and .tar.zst, here)" },
	{ "sysroot", 0, "DIRECTORY", "where the traced machine's files are" },
	{ "symbols", 0, "PATH", "a binary or debug file to use, or a directory of them" },
	{ 0 },
};

static char *unfinished_path;

static void remove_unfinished(void)
{
	if (unfinished_path)
		unlink(unfinished_path);
}

/* Reading an event puts its frames in the stack table. */
static bool pass_event(void *data, const struct event *event)
{
	(void) data, (void) event;
	return true;
}

static char *find_directory(const struct trace_info *trace)
{
	char *error, *directory = realpath(pack_file_directory(trace->path, &error), NULL);
	char *top = directory ? trace_top_above(directory) : NULL;

	if (!directory)
		message_fatal("cannot read the trace '%s': %s", trace->path, strerror(errno));
	if (top)
		message_fatal(
			"'%s' is a part of a trace, without the status files that list its losses. Pack '%s'.",
			trace->path, top);
	if (trace->health.is_being_recorded)
		message_fatal("'%s' is still being recorded. Pack it once record has ended.",
			      trace->path);
	return directory;
}

/* An existing file is replaced only once the new one is complete. */
static bool write_pack(const char *path, const char *trace, const char *directory,
		       char *const *extras)
{
	struct destination destination = { .path = path, .trace = trace, .is_whole_file = true };
	struct stat status;

	if (path && (lstat(path, &status) || S_ISREG(status.st_mode)))
		destination.path = unfinished_path = xformat("%s.%d.part", path, (int) getpid());
	atexit(remove_unfinished);
	if (!pack_file_write(destination_stream(&destination), directory, extras))
		return false;
	analysis_close(&destination);
	if (unfinished_path && rename(unfinished_path, path))
		message_fatal("cannot write to %s: %s", path, strerror(errno));
	free(unfinished_path);
	unfinished_path = NULL;
	if (path && !stat(path, &status) && S_ISREG(status.st_mode))
		message_note("%s in %s, from %s", size_for_reading(status.st_size).text, path,
			     size_for_reading(path_tree_size(directory)).text);
	return true;
}

static int run_pack(const struct cli_arguments *arguments)
{
	struct analysis analysis;
	struct trace_info trace;
	caveat_list caveats = { 0 };
	char *directory, *extras[PACK_EXTRA_COUNT];
	bool is_written;

	if (arguments->operand_count > 1)
		message_fatal(
			"give one trace, not both '%s' and '%s'. A directory that holds several is packed as one.",
			arguments->operands[0], arguments->operands[1]);
	analysis_init(&analysis, arguments);
	if (cli_find(arguments, "output") && !analysis.output_path && isatty(STDOUT_FILENO))
		message_fatal("a pack is binary. Write it to a file with -o FILE.");
	trace = (struct trace_info){ .path = analysis.trace_path, .stacks = &analysis.stacks };
	analysis_read(&analysis, &trace, (struct event_listener){ .event = pass_event }, true);
	directory = find_directory(&trace);
	if (!cli_find(arguments, "output"))
		analysis.output_path = xformat("%s.tar.zst", path_base_name(directory));
	extras[PACK_NAMES] = stored_names_spell(&analysis.stacks);
	extras[PACK_MODULE_FINDINGS] = spell_module_findings(directory);
	caveats_of_health(&caveats, &trace.health, DOUBT_NONE);
	caveats_of_names(&caveats, &analysis.stacks, NULL);
	analysis_warn(&caveats);
	is_written = write_pack(analysis.output_path, analysis.trace_path, directory, extras);
	for (int i = 0; i < PACK_EXTRA_COUNT; i++)
		free(extras[i]);
	free(directory);
	caveats_deinit(&caveats);
	trace_info_deinit(&trace);
	analysis_deinit(&analysis);
	return is_written ? 0 : ANALYSIS_FAILURE_STATUS;
}

COMMAND(pack) = {
	.name = "pack",
	.rank = 3,
	.summary = "Put a trace and its frames' names in one file, to keep or to send",
	.usage = "[TRACE] [OPTIONS]",
	.examples = "  " TOOL_NAME " pack trace -o crash.tar.zst\n"
		    "  " TOOL_NAME " report crash.tar.zst --by leaks   # anywhere\n",
	.option_tables = (const struct cli_option *const[]){ pack_options, NULL },
	.failure_status = ANALYSIS_FAILURE_STATUS,
	.run = run_pack,
};
