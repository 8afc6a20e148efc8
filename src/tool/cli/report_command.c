#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "tool/cli/command.h"
#include "tool/cli/report_reading.h"
#include "tool/cli/suggest.h"
#include "tool/output/escape.h"
#include "tool/system/path.h"
#include "tool/util/message.h"
#include "tool/util/size.h"

#define MEASURE_NAMES \
	"events, allocations, bytes, peak, leaks, lost, live, growth, temporary, mapped, still-mapped, cpu, wait, lock-wait or time"
#define GROUPING_NAMES "thread, process, module, function, file, size, lifetime or event"
#define FORMAT_NAMES "text, json, folded, pprof, perfetto or html"

enum {
	STATUS_ABOVE_LIMIT = 1,
	STATUS_UNSAFE = 2,
};

static const struct cli_option report_options[] = {
	{ "by", 'b', "MEASURE", MEASURE_NAMES },
	{ "group-by", 'g', "WHAT", GROUPING_NAMES },
	{ "each", 0, NULL, "with --between: how the stretches differ, and the worst of them" },
	{ "format", 'f', "FORMAT", FORMAT_NAMES },
	{ "top", 'n', "N", "show the N largest stacks, groups or stretches" },
	{ "diff", 0, "OTHER", "show the change from the trace OTHER" },
	{ "fail-above", 0, "N", "exit with 1 if the measure exceeds N, and 2 if that is not sure" },
	{ "suppressions", 0, "FILE", "overlook the leaks that its leak:PATTERN lines match" },
	{ "allocator", 0, "PATTERN", "fold such a wrapper of malloc into its caller" },
	{ 0 },
};

static _Noreturn void reject(const char *what, const struct suggestion *suggestion,
			     const char *names)
{
	if (suggestion->best)
		message_fatal("unknown %s '%s'. Did you mean '%s'?", what, suggestion->typed,
			      suggestion->best);
	message_fatal("unknown %s '%s'. Use %s.", what, suggestion->typed, names);
}

static enum quantity parse_measure(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		if (!strcmp(name, measures[i].name))
			return i;
		suggestion_consider(&suggestion, measures[i].name);
	}
	reject("measure", &suggestion, MEASURE_NAMES);
}

static enum grouping parse_grouping(const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (enum grouping i = GROUP_NONE + 1; i < GROUPING_COUNT; i++) {
		if (!strcmp(name, grouping_names[i]))
			return i;
		suggestion_consider(&suggestion, grouping_names[i]);
	}
	reject("grouping", &suggestion, GROUPING_NAMES);
}

static enum quantity default_measure(const struct sums *sums)
{
	static const enum quantity preferred[] = { MEASURE_ALLOCATIONS, MEASURE_CPU,
						   MEASURE_WAIT,	MEASURE_TIME,
						   MEASURE_LOCK_WAIT,	MEASURE_MAPPED };

	for (size_t i = 0; i < ARRAY_SIZE(preferred); i++) {
		if (sums->totals[preferred[i]])
			return preferred[i];
	}
	return MEASURE_EVENTS;
}

/* With no --format, the output's name decides. */
static const struct report_format *choose_format(const char *name, const char *path)
{
	struct suggestion suggestion = { .typed = name };

	for (const struct report_format *const *format = report_formats; *format; format++) {
		if (name ? !strcmp(name, (*format)->name)
			 : path && !fnmatch((*format)->file_pattern, path, FNM_EXTMATCH))
			return *format;
		if (name)
			suggestion_consider(&suggestion, (*format)->name);
	}
	if (name)
		reject("format", &suggestion, FORMAT_NAMES);
	return &text_format;
}

static int64_t parse_limit(const char *text, const struct report *report)
{
	static const char *const examples[] = {
		[UNIT_COUNT] = "a whole number, such as 0 or 1000",
		[UNIT_BYTES] = "a size, such as 0, 4096 or 1.5M",
		[UNIT_NANOSECONDS] = "a time, such as 500us, 20ms or 1.5s",
	};
	enum unit unit = measures[report->measure].unit;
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
		      measures[report->measure].name, examples[unit], text);
}

static void load_suppressions(const struct cli_arguments *arguments,
			      struct suppressions *suppressions)
{
	vector_for_each(use, &arguments->uses) {
		char *path, *error;

		if (strcmp(use->option->name, "suppressions") != 0)
			continue;
		path = path_expand_home(use->value);
		error = suppressions_load(suppressions, path);
		if (error)
			message_fatal("%s", error);
		free(path);
	}
}

static void explain_doubt(const struct report *report, int64_t value, int64_t error)
{
	message_error("cannot tell whether '%s' is above the limit.",
		      measures[report->measure].name);
	if (error)
		message_note("The estimate is %s +/- %s.",
			     amount_for_reading(value, measures[report->measure].unit).text,
			     amount_for_reading(error, measures[report->measure].unit).text);
	vector_for_each(caveat, &report->caveats) {
		char *message = plain_text(caveat->message);

		if (caveat->doubt || caveat->margin_above || !strcmp(caveat->code, "estimate"))
			message_note("%s", message);
		free(message);
	}
}

static int judge(const struct report *report, int64_t limit)
{
	const struct measure *measure = &measures[report->measure];
	int64_t value = report->each ? report->each->ranking.values.maximum
				     : report_total(report, report->measure);
	const char *unit = measure->unit == UNIT_NANOSECONDS ? " ns" : "";
	int64_t error = report->each && report->each->worst.count
				? error_of_variance(variance_of_total(
					  &report->each->worst.items[0].sums, report->measure))
				: report_error(report, report->measure);
	enum verdict verdict = caveats_judge_estimate(&report->caveats, value, error, limit);

	if (verdict == VERDICT_WITHIN)
		return 0;
	if (verdict == VERDICT_UNSURE) {
		explain_doubt(report, value, error);
		return STATUS_UNSAFE;
	}
	message_error("%s%s: %" PRId64 "%s is above the limit of %" PRId64 "%s",
		      report->base   ? "growth in "
		      : report->each ? "the worst stretch's "
				     : "",
		      measure->title, value, unit, limit, unit);
	return STATUS_ABOVE_LIMIT;
}

static void check_format(const struct report_format *format, const struct report *report)
{
	if (report->base && !format->can_compare)
		message_fatal(
			"the %s format shows one trace over time, so it cannot be used with --diff",
			format->name);
	if (format->is_binary && destination_is_terminal(&report->destination))
		message_fatal("the %s format is binary. Write it to a file with -o FILE.",
			      format->name);
}

static void check_tables(const struct report_format *format, const struct report *report,
			 const struct selection *selection)
{
	if ((report->each || report->grouping) && !format->has_tables)
		message_fatal("the %s format has no place for %s. Use --format text or json.",
			      format->name, report->each ? "--each" : "--group-by");
	if (report->each && !selection->opening_event)
		message_fatal(
			"--each needs --between, to say where a stretch begins and ends: --between request_start request_end --each");
	if (report->each && (report->measure == MEASURE_GROWTH || report->measure == MEASURE_LIVE))
		message_fatal(
			"--each does not apply to --by %s. Use --by leaks for what a stretch leaves behind.",
			measures[report->measure].name);
	if (report->each && report->base)
		message_fatal(
			"--each cannot be used with --diff. Run it on each of the two traces.");
	if (!grouping_suits(report->grouping, report->measure))
		message_fatal(
			"--group-by %s does not apply to --by %s. Use --by allocations or bytes.",
			grouping_names[report->grouping], measures[report->measure].name);
}

static void write_report(const struct report_format *format, struct report *report)
{
	bool has_reader;

	format->write(report, destination_stream(&report->destination));
	has_reader = destination_close(&report->destination);
	report_caveats(report);
	if (!has_reader || (format == &text_format && !report->destination.path))
		return;
	analysis_warn(&report->caveats);
	if (!caveats_are_sure(&report->caveats))
		message_warning(UNSURE_ANSWER);
}

static void read_again(const struct report *report, struct recording *recording,
		       bool (*add_event)(void *data, const struct event *event), void *data)
{
	analysis_read(report->reader_data, recording,
		      (struct event_listener){ .event = add_event, .data = data },
		      destination_is_file(&report->destination));
}

static void report_init(struct report *report, const struct cli_arguments *arguments,
			const struct analysis *analysis)
{
	const char *by = cli_value(arguments, "by", NULL);
	const char *group_by = cli_value(arguments, "group-by", NULL);

	*report = (struct report){ .measure = by ? parse_measure(by) : MEASURE_ALLOCATIONS,
				   .is_measure_chosen = by,
				   .grouping = group_by ? parse_grouping(group_by) : GROUP_NONE,
				   .top = analysis_count_option(arguments, "top"),
				   .depth = analysis->depth,
				   .style = analysis->style,
				   .read_again = read_again,
				   .reader_data = analysis,
				   .selecting_options = analysis->selecting_options,
				   .destination = { analysis->output_path, analysis->trace_path } };
	vector_for_each(use, &arguments->uses) {
		if (!strcmp(use->option->name, "allocator"))
			vector_push(&report->allocators, use->value);
	}
}

static int run_report(const struct cli_arguments *arguments)
{
	const char *other = cli_value(arguments, "diff", NULL);
	const char *limit_text = cli_value(arguments, "fail-above", NULL);
	char *other_path = other ? path_expand_home(other) : NULL;
	struct suppressions suppressions = { 0 };
	struct report_reading reading, base;
	const struct report_format *format;
	struct analysis analysis;
	struct report report;
	int64_t limit;
	int status;

	analysis_init(&analysis, arguments);
	report_init(&report, arguments, &analysis);
	analysis.selection.wants_live = report.measure == MEASURE_LIVE;
	analysis.selection.wants_growth = report.measure == MEASURE_GROWTH;
	report_reading_init(&reading, &analysis, analysis.trace_path);
	report_reading_init(&base, &analysis, other_path);
	report.recording = &reading.recording;
	report.sums = &reading.sums;
	report.suppressions = &suppressions;
	report.base = other ? &base.sums : NULL;
	report.each = cli_find(arguments, "each") ? &reading.each : NULL;
	format = choose_format(cli_value(arguments, "format", NULL), analysis.output_path);
	report.destination.is_whole_file = format != &text_format;
	check_format(format, &report);
	check_tables(format, &report, &analysis.selection);
	limit = limit_text ? parse_limit(limit_text, &report) : 0;
	load_suppressions(arguments, &suppressions);

	if (format->begin)
		reading.profile.observer = format->begin(&report);
	if (other)
		report_read(&base, &analysis, &report, &suppressions, true);
	report_read(&reading, &analysis, &report, &suppressions,
		    !format->begin || destination_is_file(&report.destination));
	if (!report.is_measure_chosen && !report.each &&
	    grouping_suits(report.grouping, default_measure(report.sums)))
		report.measure = default_measure(report.sums);
	write_report(format, &report);
	status = limit_text ? judge(&report, limit) : 0;

	caveats_deinit(&report.caveats);
	vector_deinit(&report.allocators);
	report_reading_deinit(&reading);
	report_reading_deinit(&base);
	suppressions_deinit(&suppressions);
	analysis_deinit(&analysis);
	free(other_path);
	return status;
}

COMMAND(report) = {
	.name = "report",
	.rank = 2,
	.summary = "Sum a trace up: totals, peak, leaks and the top call stacks",
	.usage = "[TRACE] [OPTIONS]",
	.examples = "  " TOOL_NAME " report trace\n"
		    "  " TOOL_NAME " report trace --by leaks --fail-above 0\n"
		    "  " TOOL_NAME " report trace --by growth\n"
		    "  " TOOL_NAME " report trace --between loop_start loop_end --by allocations\n"
		    "  " TOOL_NAME
		    " report trace --between request_start request_end --each --by bytes\n"
		    "  " TOOL_NAME
		    " report trace --between loop_start loop_end --by wait --fail-above 0\n"
		    "  " TOOL_NAME " report trace --by peak --group-by thread\n"
		    "  " TOOL_NAME " report after --diff before --by bytes\n"
		    "  " TOOL_NAME " report trace --format html -o report.html\n",
	.option_tables = (const struct cli_option *const[]){ report_options, analysis_options,
							     NULL },
	.failure_status = ANALYSIS_FAILURE_STATUS,
	.run = run_report,
};
