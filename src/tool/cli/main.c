/* SPDX-License-Identifier: MIT */
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/cli/suggest.h"

enum {
	MAX_RANK = 9,
	STATUS_USAGE = 2
};

extern const struct command *const __start_cli_commands[] __attribute__((weak));
extern const struct command *const __stop_cli_commands[] __attribute__((weak));

#define EACH_COMMAND(entry) \
	const struct command *const *entry = __start_cli_commands; \
	(entry) != __stop_cli_commands; \
	(entry)++

static void print_help(FILE *stream)
{
	fputs("Usage: " TOOL_NAME " COMMAND [OPTIONS]\n\n"
	      "Records user-space callstacks with LTTng, and turns the trace into answers.\n\n"
	      "Commands:\n",
	      stream);
	for (int rank = 0; rank <= MAX_RANK; rank++) {
		for (EACH_COMMAND(entry)) {
			if ((*entry)->rank == rank)
				fprintf(stream, "  %-8s %s\n", (*entry)->name, (*entry)->summary);
		}
	}
	fputs("\nExamples:\n"
	      "  " TOOL_NAME " record -o trace -- ./myapp args\n"
	      "  " TOOL_NAME " report trace --by leaks\n"
	      "  " TOOL_NAME " view trace\n"
	      "  " TOOL_NAME " doctor ./myapp\n\n"
	      "'" TOOL_NAME
	      " COMMAND --help' lists a command's options; --version prints the version.\n",
	      stream);
}

static const struct command *find_command(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (EACH_COMMAND(entry)) {
		if (!strcmp((*entry)->name, name))
			return *entry;
		suggestion_consider(&suggestion, (*entry)->name);
	}
	suggestion_consider(&suggestion, "--help");
	suggestion_consider(&suggestion, "--version");
	if (suggestion.best)
		message_fatal("unknown command '%s'. Did you mean '%s'?", name, suggestion.best);
	message_fatal("unknown command '%s'. See '" TOOL_NAME " --help'.", name);
}

static int run_command(int argc, char **argv)
{
	const struct command *command = find_command(argv[0]);
	struct cli_arguments arguments;
	int status = 0;

	message_set_failure_status(command->failure_status);
	cli_arguments_init(&arguments, command, argc, argv);
	if (arguments.wants_help)
		cli_print_help(command);
	else
		status = command->run(&arguments);
	cli_arguments_deinit(&arguments);
	return status;
}

int main(int argc, char **argv)
{
	/*
	 * glibc would raise the threshold as tables are freed, and then copy arrays to grow them.
	 */
	mallopt(M_MMAP_THRESHOLD, 1 << 20);
	if (argc < 2) {
		print_help(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		puts(TOOL_NAME " " PACKAGE_VERSION);
	else if (!strcmp(argv[1], "help") && argc > 2)
		cli_print_help(find_command(argv[2]));
	else if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		print_help(stdout);
	else
		return run_command(argc - 1, argv + 1);
	return 0;
}
