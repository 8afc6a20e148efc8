/* SPDX-License-Identifier: MIT */
#include "tool/cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "tool/base/util/message.h"
#include "tool/cli/command.h"
#include "tool/cli/suggest.h"

enum {
	FIRST_LONG_ONLY_CODE = 256
};

static const struct cli_option help_option = { "help", 'h', NULL, "show this help" };

typedef VECTOR(const struct cli_option *) option_list;

static option_list list_options(const struct command *command)
{
	option_list list = { 0 };

	for (const struct cli_option *const *table = command->option_tables; *table; table++) {
		for (const struct cli_option *option = *table; option->name; option++)
			vector_push(&list, option);
	}
	vector_push(&list, &help_option);
	return list;
}

static int code_of(const option_list *list, size_t index)
{
	char letter = list->items[index]->letter;

	return letter ? letter : FIRST_LONG_ONLY_CODE + (int) index;
}

static const struct cli_option *option_of(const option_list *list, int code)
{
	for (size_t i = 0; i < list->count; i++) {
		if (code_of(list, i) == code)
			return list->items[i];
	}
	return NULL;
}

static _Noreturn void reject(const struct command *command, const option_list *list,
			     const char *word)
{
	const struct cli_option *known = option_of(list, optopt);
	char *typed = optopt ? xformat("-%c", optopt) : xstrndup(word, strcspn(word, "="));
	struct suggestion suggestion = { .typed = typed + strspn(typed, "-") };

	if (known && known->values)
		message_fatal("--%s needs a value: --%s %s", known->name, known->name,
			      known->values);
	if (known)
		message_fatal("--%s takes no value", known->name);
	vector_for_each(option, list) {
		if ((*option)->help)
			suggestion_consider(&suggestion, (*option)->name);
	}
	if (suggestion.best)
		message_fatal("unknown option '%s'. Did you mean '--%s'?", typed, suggestion.best);
	message_fatal("unknown option '%s'. See '" TOOL_NAME " %s --help'.", typed, command->name);
}

/* getopt reads only an option's first value. */
static void take_further_values(struct cli_use *use, int argc, char **argv)
{
	const char *names = use->option->values ?: "", *space = strchr(names, ' ');
	const char **values[] = { &use->second_value, &use->third_value };
	size_t count = !space ? 0 : space == strrchr(names, ' ') ? 1 : 2;

	for (size_t i = 0; i < count; i++) {
		if (optind == argc || argv[optind][0] == '-')
			message_fatal("--%s needs %s values: --%s %s", use->option->name,
				      count > 1 ? "three" : "two", use->option->name, names);
		*values[i] = argv[optind++];
	}
}

void cli_arguments_init(struct cli_arguments *arguments, const struct command *command, int argc,
			char **argv)
{
	option_list list = list_options(command);
	struct option *longs = xcalloc(list.count + 1, sizeof(*longs));
	char *letters = xcalloc(list.count + 1, 2);
	char *letter = letters;
	int code;

	if (command->options_end_at_operand)
		*letter++ = '+';
	for (size_t i = 0; i < list.count; i++) {
		const struct cli_option *option = list.items[i];

		longs[i] = (struct option){ option->name,
					    option->values ? required_argument : no_argument, NULL,
					    code_of(&list, i) };
		if (option->letter)
			*letter++ = option->letter;
		if (option->letter && option->values)
			*letter++ = ':';
	}

	*arguments = (struct cli_arguments){ 0 };
	opterr = 0;
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		struct cli_use use = { .option = option_of(&list, code), .value = optarg };

		if (!use.option)
			reject(command, &list, argv[optind - 1]);
		take_further_values(&use, argc, argv);
		arguments->wants_help |= use.option == &help_option;
		vector_push(&arguments->uses, use);
	}
	arguments->operands = argv + optind;
	arguments->operand_count = argc - optind;
	free(letters);
	free(longs);
	vector_deinit(&list);
}

void cli_arguments_deinit(struct cli_arguments *arguments)
{
	vector_deinit(&arguments->uses);
}

const struct cli_use *cli_find(const struct cli_arguments *arguments, const char *name)
{
	const struct cli_use *last = NULL;

	vector_for_each(use, &arguments->uses) {
		if (!strcmp(use->option->name, name))
			last = use;
	}
	return last;
}

const char *cli_value(const struct cli_arguments *arguments, const char *name, const char *fallback)
{
	const struct cli_use *use = cli_find(arguments, name);

	return use ? use->value : fallback;
}

void cli_print_help(const struct command *command)
{
	option_list list = list_options(command);

	printf("Usage: " TOOL_NAME " %s %s\n\n%s.\n\nOptions:\n", command->name, command->usage,
	       command->summary);
	vector_for_each(item, &list) {
		const struct cli_option *option = *item;
		char *spelling;

		if (!option->help)
			continue;
		spelling = xformat("--%s %s", option->name, option->values ? option->values : "");

		if (option->letter)
			printf("  -%c, %-26s %s\n", option->letter, spelling, option->help);
		else
			printf("      %-26s %s\n", spelling, option->help);
		free(spelling);
	}
	printf("\nExamples:\n%s", command->examples);
	vector_deinit(&list);
}
