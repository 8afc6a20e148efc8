/* SPDX-License-Identifier: MIT */
/* What the checks find. doctor prints it all on stdout; record warns of the problems alone. */
#ifndef TOOL_DOCTOR_FINDINGS_H
#define TOOL_DOCTOR_FINDINGS_H

#include <stdbool.h>
#include <stdio.h>

#include "common/base/compiler.h"
#include "tool/base/util/strings.h"

struct findings {
	bool as_warnings;
	FILE *out; /* in place of stdout, or NULL */
	unsigned problems;
	bool has_failed;   /* a check could not be carried out, and has printed an error */
	int signal;	   /* the signal that interrupted a check, or 0 */
	string_list texts; /* see findings_quote */
};

void findings_deinit(struct findings *findings);

/* The text as a shell word, for a cure that is a command. It lasts as long as the findings. */
const char *findings_quote(struct findings *findings, const char *text);

/* Every problem is followed by its cure. */
void finding_problem(struct findings *findings, const char *format, ...) PRINTF_LIKE(2);
void finding_cure(struct findings *findings, const char *format, ...) PRINTF_LIKE(2);

void finding_ok(struct findings *findings, const char *format, ...) PRINTF_LIKE(2);
/* Worth knowing, but nothing is wrong. */
void finding_note(struct findings *findings, const char *format, ...) PRINTF_LIKE(2);

/* Replays findings that were printed to this file earlier, and counts their problems. */
void findings_repeat(struct findings *findings, FILE *in);

#endif
