/* SPDX-License-Identifier: MIT */
#include "tool/analyse/caveats/diagnosis.h"

#include <inttypes.h>

#include "common/format/tracer_library.h"
#include "tool/base/system/installation.h"
#include "tool/base/util/message.h"
#include "tool/base/util/shell.h"
#include "tool/base/util/size.h"

void diagnosis_deinit(struct diagnosis *diagnosis)
{
	free(diagnosis->cause);
	free(diagnosis->cure);
}

void diagnoses_deinit(diagnosis_list *diagnoses)
{
	vector_for_each(diagnosis, diagnoses)
		diagnosis_deinit(diagnosis);
	vector_deinit(diagnoses);
}

struct diagnosis diagnose_lost_events(uint64_t count, uint64_t subbuffer_size, bool is_of_ros2)
{
	uint64_t larger = 4 * MEBIBYTE;

	while (larger < 4 * subbuffer_size)
		larger *= 2;
	return (struct diagnosis){
		.code = "lost-events",
		.cause = xformat("%" PRIu64
				 " events were lost, so totals are too low and leaks may be false",
				 count),
		.cure = is_of_ros2
				? xformat("The channel of 'ros2 trace' is small, and discards what does not fit. Leave the lttng_ust_libc events out of it, and record the heap beside it with '" TOOL_NAME
					  " record --heap'; report reads the two traces as one. Or enlarge it in the launch file: Trace(..., subbuffer_size_ust=%" PRIu64
					  ")",
					  larger)
				: xformat("Record without --lossy, or with --buffer-size %s. By hand: lttng enable-channel -u --subbuf-size=%s --num-subbuf=16 --blocking-timeout=inf big, and run the program with LTTNG_UST_ALLOW_BLOCKING=1.",
					  size_for_typing(16 * larger).text,
					  size_for_typing(larger).text),
	};
}

/* Takes the cause over. */
static void add(diagnosis_list *list, const char *code, char *cause, const char *cure)
{
	vector_push(list,
		    (struct diagnosis){ .code = code, .cause = cause, .cure = xstrdup(cure) });
}

diagnosis_list diagnose_health(const struct trace_health *health)
{
	diagnosis_list list = { 0 };

	if (health->lost_events)
		vector_push(&list, diagnose_lost_events(health->lost_events, health->subbuffer_size,
							health->is_of_ros2));
	if (health->lost_packets)
		add(&list, "lost-packets",
		    xformat("%" PRIu64
			    " packets of events were lost, so totals are too low and leaks may be false",
			    health->lost_packets),
		    "Record in discard mode, with larger buffers.");
	vector_for_each(gap, &health->gaps) {
		add(&list, "incomplete", xformat("the trace is incomplete: %s", gap->cause),
		    gap->cure);
		list.items[list.count - 1].spares_recorded_processes = gap->is_missing_process;
	}
	if (health->damaged_files)
		add(&list, "damaged",
		    xformat("%u of the trace's files are cut short or damaged, and were read as far as they go",
			    health->damaged_files),
		    "Copy the trace again once its session has stopped, or record again.");
	vector_for_each(file, &health->missing_files)
		add(&list, "missing-file",
		    xformat("the trace's file %s is missing or shorter than it was recorded",
			    *file),
		    "Copy the whole directory again, or record again.");
	if (health->is_being_recorded)
		add(&list, "still-recording",
		    xstrdup("the recording is still running, so its latest events are missing"),
		    "Wait until record has ended.");
	if (health->was_abandoned)
		add(&list, "unfinished",
		    xstrdup("the recording is unfinished, because record was killed, so events may be missing"),
		    "Record again, and let it end by itself or with Ctrl-C.");
	return list;
}

static char *cure_missing_provider(void)
{
	char *path = installation_library(PROVIDER_LIBRARY);
	char *word = shell_quote(path && is_preloadable_path(path) ? path : PROVIDER_LIBRARY);
	char *cure = xformat("Start the program with it: LD_PRELOAD=%s ./myapp", word);

	free(word);
	free(path);
	return cure;
}

struct diagnosis diagnose_session_fault(enum session_fault fault)
{
	/* clang-format off */
	static const struct {
		const char *code, *cause, *cure;
	} faults[] = {
		[FAULT_NO_EVENTS] = { "no-events",
			"the trace has no event from a traced program: none was enabled, or none was fired while the session ran",
			"Let record set the session up: " TOOL_NAME " record -- ./myapp" },
		[FAULT_NO_CONTEXT] = { "no-context",
			"the events have no callstack context: it was not added, or its name was misspelt",
			"Use '" TOOL_NAME " record', or before lttng start: lttng add-context -u -t " USUAL_CONTEXT },
		[FAULT_NO_CONTEXT_IN_ROS2] = { "no-context",
			"the events of 'ros2 trace' have no call stacks",
			"Run the nodes under '" TOOL_NAME " record --heap' as well, and give report both traces. From Jazzy on, you can instead preload " PROVIDER_LIBRARY " and run: ros2 trace -c procname vpid vtid " USUAL_CONTEXT },
		[FAULT_BAD_CONTEXT] = { "bad-context",
			"the callstack context's name is misspelt",
			"Make the session again, with lttng add-context -u -t " USUAL_CONTEXT ". After the colon comes " CONTEXT_VALID_NAMES "." },
		[FAULT_NO_PROVIDER] = { "no-provider",
			"every callstack is empty, because the provider was not loaded", NULL },
		[FAULT_NO_MODULES] = { "no-modules",
			"the trace has no module events, so its addresses cannot be named",
			"Before lttng start: lttng enable-event -u 'lttng_ust_callstack:*'" },
		[FAULT_NO_PID] = { "no-vpid",
			"events have no vpid, so they are all taken for one process",
			"Before lttng start: lttng add-context -u -t vpid -t vtid" },
		[FAULT_MIXED_PROCESSES] = { "no-vpid",
			"events have no vpid, so they are all taken for one process, though there were several",
			"Before lttng start: lttng add-context -u -t vpid -t vtid" },
		[FAULT_NO_TID] = { "no-vtid",
			"events have no vtid, so each process is taken for one thread",
			"Before lttng start: lttng add-context -u -t vtid" },
		[FAULT_UNSEEN_FORK] = { "unseen-fork",
			"a child was recorded under its parent's pid, so their heaps are mixed up",
			"Next time preload liblttng-ust-fork.so too." },
	};
	/* clang-format on */

	return (struct diagnosis){
		.code = faults[fault].code,
		.cause = xstrdup(faults[fault].cause),
		.cure = faults[fault].cure ? xstrdup(faults[fault].cure) : cure_missing_provider(),
	};
}
