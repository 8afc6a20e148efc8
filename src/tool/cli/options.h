/* SPDX-License-Identifier: MIT */
/* Command-line options, from tables that also produce the help. */
#ifndef TOOL_CLI_OPTIONS_H
#define TOOL_CLI_OPTIONS_H

#include <stdbool.h>

#include "tool/base/util/vector.h"

/* A table of options ends with an entry that has no name. */
struct cli_option {
	const char *name;
	char letter;	    /* or 0 */
	const char *values; /* placeholders for the help: NULL, "N", "A B" or "A B C" */
	const char *help;   /* NULL for an internal option, which the help leaves out */
};

struct cli_use {
	const struct cli_option *option;
	const char *value;
	const char *second_value, *third_value;
};

struct cli_arguments {
	VECTOR(struct cli_use) uses; /* in the order given */
	char **operands;	     /* ends in NULL */
	int operand_count;
	bool wants_help;
};

struct command;

/* On bad usage, this ends the tool with a message, which suggests a correction where possible. */
void cli_arguments_init(struct cli_arguments *arguments, const struct command *command, int argc,
			char **argv);
void cli_arguments_deinit(struct cli_arguments *arguments);

/* The last use of the option with this long name, or NULL. */
const struct cli_use *cli_find(const struct cli_arguments *arguments, const char *name);
const char *cli_value(const struct cli_arguments *arguments, const char *name,
		      const char *fallback);

void cli_print_help(const struct command *command);

#endif
