/* SPDX-License-Identifier: MIT */
#include "tool/cli/report_limit.h"

#include <inttypes.h>

#include "tool/base/util/message.h"
#include "tool/base/util/size.h"
#include "tool/show/formats/escape.h"
#include "tool/show/formats/stretch_rows.h"

enum {
	STATUS_ABOVE_LIMIT = 1,
	STATUS_UNSAFE = 2,
	ROWS_NAMED = 20,
};

int64_t report_limit_parse(const struct report *report, const char *text)
{
	static const char *const examples[] = {
		[UNIT_COUNT] = "a whole number, such as 0 or 1000",
		[UNIT_BYTES] = "a size, such as 0, 4096 or 1.5M",
		[UNIT_NANOSECONDS] = "a time, such as 500us, 20ms or 1.5s",
	};
	enum unit unit = measures[report->measure]->unit;
	bool is_whole = !text[strspn(text, "0123456789")];
	int64_t limit;
	uint64_t size;

	if (!report->is_measure_chosen)
		message_fatal(
			"--fail-above needs --by, to say which measure it limits: --by leaks --fail-above 0");
	if ((is_whole || unit == UNIT_NANOSECONDS) && duration_parse(text, 1, &limit))
		return limit;
	if (unit == UNIT_BYTES && size_parse(text, &size) && size <= INT64_MAX)
		return size;
	message_fatal("with --by %s, --fail-above takes %s, not '%s'",
		      measures[report->measure]->name, examples[unit], text);
}

static void explain_doubt(const struct report *report, int64_t value, int64_t error)
{
	message_error("cannot tell whether '%s' is above the limit.",
		      measures[report->measure]->name);
	if (error)
		message_note(
			"The estimate is %s +/- %s.",
			amount_for_reading(value, report_measure(report, report->measure)->unit)
				.text,
			amount_for_reading(error, report_measure(report, report->measure)->unit)
				.text);
	vector_for_each(caveat, &report->caveats) {
		char *message = plain_text(caveat->message);

		if (caveat->doubt || caveat->margin_above || !strcmp(caveat->code, "estimate"))
			message_note("%s", message);
		free(message);
	}
}

/* The row is NULL for the report as a whole. */
static void say_above(const struct report *report, const char *row, int64_t value, int64_t limit)
{
	const struct measure *measure = report_measure(report, report->measure);
	const char *unit = measure->unit == UNIT_NANOSECONDS ? " ns" : "";
	char *name = plain_text(row ?: "");

	message_error("%s%s%s%s: %" PRId64 "%s is above the limit of %" PRId64 "%s", name,
		      row ? ": " : "",
		      report->base   ? "growth in "
		      : report->each ? "the worst stretch's "
				     : "",
		      measure->title, value, unit, limit, unit);
	free(name);
}

/* Only the worst stretches are read with their errors, and the first has the largest. */
static int64_t error_of_stretches(const struct report *report)
{
	const struct stretch_report *each = report->each;
	double variance = each->worst.count
				  ? variance_of_total(&each->worst.items[0].sums, report->measure)
				  : 0;

	return error_of_variance(report->base ? 2 * variance : variance);
}

int report_limit_judge(const struct report *report, int64_t limit)
{
	const struct stretch_report *each = report->each;
	const struct stretch_row *rows = each && each->rows.count ? each->rows.items : NULL;
	int64_t value = each ? stretch_row_amount(rows ?: &each->whole)
			     : report_total(report, report->measure);
	int64_t error = each ? error_of_stretches(report) : report_error(report, report->measure);
	enum verdict verdict = caveats_judge_estimate(&report->caveats, value, error, limit);

	if (verdict == VERDICT_WITHIN)
		return 0;
	if (verdict == VERDICT_UNSURE) {
		explain_doubt(report, value, error);
		return STATUS_UNSAFE;
	}
	if (!rows)
		say_above(report, NULL, value, limit);
	for (size_t i = 0; rows && i < each->rows.count && stretch_row_amount(&rows[i]) > limit;
	     i++) {
		if (i == ROWS_NAMED) {
			message_note("More rows are above it. --format json lists them all.");
			break;
		}
		say_above(report, rows[i].name, stretch_row_amount(&rows[i]), limit);
	}
	return STATUS_ABOVE_LIMIT;
}
