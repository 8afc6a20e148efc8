#include "tool/cli/report_reading.h"

#include "tool/output/escape.h"
#include "tool/output/json.h"

enum {
	WORST_SHOWN = 3
};

void report_reading_init(struct report_reading *reading, struct analysis *analysis,
			 const char *path)
{
	*reading = (struct report_reading){ .recording = { .path = path,
							   .stacks = &analysis->stacks } };
	reading->second_recording = reading->recording;
	profile_init(&reading->profile, &reading->recording, &analysis->selection);
}

void report_reading_deinit(struct report_reading *reading)
{
	vector_for_each(worst, &reading->each.worst) {
		sums_deinit(&worst->sums);
		profile_deinit(&worst->profile);
		free(worst->fields);
		free(worst->json_fields);
	}
	vector_deinit(&reading->each.worst);
	vector_deinit(&reading->each.ranking.stretches);
	if (reading->stretches)
		stretch_profile_deinit(reading->stretches);
	free(reading->stretches);
	sums_deinit(&reading->sums);
	profile_deinit(&reading->profile);
	recording_deinit(&reading->recording);
	recording_deinit(&reading->second_recording);
}

static bool add_event(void *data, const struct event *event)
{
	struct report_reading *reading = data;

	profile_add(&reading->profile, event);
	if (reading->stretches)
		stretch_profile_add(reading->stretches, event);
	return true;
}

static bool takes_calls(void *data)
{
	const struct report_reading *reading = data;

	return !reading->stretches && profile_takes_calls(&reading->profile);
}

static bool takes_calls_of(void *data, uint32_t stack)
{
	return profile_takes_calls_of(&((struct report_reading *) data)->profile, stack);
}

static void add_calls(void *data, const struct plain_call *calls, size_t count)
{
	profile_add_calls(&((struct report_reading *) data)->profile, calls, count);
}

static void keep_fields(struct worst_stretch *worst, const struct event *event)
{
	size_t length;
	FILE *out = memory_stream(&worst->fields, &length);
	struct json json;

	text_write_fields(out, event);
	fclose(out);
	json = (struct json){ .out = memory_stream(&worst->json_fields, &length) };
	json_open(&json, NULL, '{');
	json_fields(&json, event);
	json_close(&json, '}');
	fclose(json.out);
}

static bool add_event_to_worst(void *data, const struct event *event)
{
	struct stretch_report *each = data;

	vector_for_each(worst, &each->worst) {
		profile_add(&worst->profile, event);
		if (!worst->fields &&
		    worst->profile.selector.stretch_count == worst->stretch->number)
			keep_fields(worst, event);
	}
	return true;
}

/* Keeping every stretch's stacks would take too much memory, so the worst are read again. */
static void read_worst(struct report_reading *reading, const struct analysis *analysis, size_t top,
		       const struct suppressions *suppressions)
{
	struct stretch_report *each = &reading->each;

	for (size_t i = 0; i < each->ranking.stretches.count && i < top; i++) {
		struct worst_stretch worst = { .stretch = &each->ranking.stretches.items[i] };

		profile_init_part(&worst.profile, &reading->second_recording, &analysis->selection);
		worst.profile.selector.only_stretch = worst.stretch->number;
		vector_push(&each->worst, worst);
	}
	if (each->worst.count)
		analysis_read(analysis, &reading->second_recording,
			      (struct event_listener){ .event = add_event_to_worst, .data = each },
			      true);
	vector_for_each(worst, &each->worst)
		sums_init(&worst->sums, &worst->profile, suppressions);
}

void report_read(struct report_reading *reading, const struct analysis *analysis,
		 const struct report *report, const struct suppressions *suppressions,
		 bool may_show_progress)
{
	static const struct call_listener calls = { takes_calls, takes_calls_of, add_calls };

	reading->profile.grouping = report->grouping;
	if (report->each) {
		reading->stretches = xcalloc(1, sizeof(*reading->stretches));
		stretch_profile_init(reading->stretches, &reading->recording, &analysis->selection,
				     report->measure, suppressions);
	}
	analysis_read(
		analysis, &reading->recording,
		(struct event_listener){ .event = add_event, .data = reading, .calls = &calls },
		may_show_progress);
	sums_init_final(&reading->sums, &reading->profile, suppressions);
	if (report->each) {
		reading->each.ranking = rank_stretches(reading->stretches);
		read_worst(reading, analysis, report->top ?: WORST_SHOWN, suppressions);
	}
}
