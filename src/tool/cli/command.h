/* SPDX-License-Identifier: MIT */
/*
 * Each subcommand is a file that defines COMMAND(name) = { ... }. The linker gathers these
 * definitions into one array.
 */
#ifndef TOOL_CLI_COMMAND_H
#define TOOL_CLI_COMMAND_H

#include "tool/cli/options.h"

struct command {
	const char *name;
	int rank; /* its place in the help */
	const char *summary;
	const char *usage;			       /* what follows the command's name */
	const char *examples;			       /* indented lines, each with its newline */
	const struct cli_option *const *option_tables; /* ends in NULL */
	bool options_end_at_operand;		       /* the operands are another command line */
	int failure_status;			       /* for bad usage and message_fatal */
	int (*run)(const struct cli_arguments *arguments);
};

#define COMMAND(identifier) \
	static const struct command identifier##_command; \
	static const struct command *const identifier##_entry \
		__attribute__((used, section("cli_commands"))) = &identifier##_command; \
	static const struct command identifier##_command

#endif
