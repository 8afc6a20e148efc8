#include "tool/doctor/findings.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "tool/util/message.h"
#include "tool/util/shell.h"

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
		printf("%-9s%s\n", label, text);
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
