/* SPDX-License-Identifier: MIT */
#include "tool/doctor/findings.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tool/base/util/message.h"
#include "tool/base/util/shell.h"

enum {
	LABEL_WIDTH = 9
};

void findings_deinit(struct findings *findings)
{
	strings_deinit(&findings->texts);
}

const char *findings_quote(struct findings *findings, const char *text)
{
	char *quoted = shell_quote(text);

	vector_push(&findings->texts, quoted);
	return quoted;
}

/* Names come from files and traces, so none may move the cursor or begin a line of its own. */
__attribute__((format(printf, 4, 0))) static void print(const struct findings *findings,
							const char *label,
							const char *warning_label,
							const char *format, va_list arguments)
{
	char *text = xvformat(format, arguments);

	for (char *byte = text; *byte; byte++) {
		if (iscntrl((unsigned char) *byte))
			*byte = '?';
	}
	if (!findings->as_warnings)
		fprintf(findings->out ?: stdout, "%-*s%s\n", LABEL_WIDTH, label, text);
	else if (warning_label)
		message_note("%s%s", warning_label, text);
	fflush(stdout);
	free(text);
}

#define PRINT(label, warning_label) \
	do { \
		va_list arguments; \
		va_start(arguments, format); \
		print(findings, label, warning_label, format, arguments); \
		va_end(arguments); \
	} while (0)

void finding_problem(struct findings *findings, const char *format, ...)
{
	findings->problems++;
	PRINT("problem:", "warning: ");
}

void finding_cure(struct findings *findings, const char *format, ...)
{
	PRINT("  cure:", "   cure: ");
}

void finding_ok(struct findings *findings, const char *format, ...)
{
	PRINT("ok:", NULL);
}

void finding_note(struct findings *findings, const char *format, ...)
{
	PRINT("note:", NULL);
}

void findings_repeat(struct findings *findings, FILE *in)
{
	char *line = NULL;
	size_t room = 0;

	while (getline(&line, &room, in) > 0) {
		const char *text = line + strnlen(line, LABEL_WIDTH);

		line[strcspn(line, "\n")] = '\0';
		if (string_starts_with(line, "problem:"))
			finding_problem(findings, "%s", text);
		else if (string_starts_with(line, "  cure:"))
			finding_cure(findings, "%s", text);
		else if (string_starts_with(line, "ok:"))
			finding_ok(findings, "%s", text);
		else
			finding_note(findings, "%s", text);
	}
	free(line);
}
