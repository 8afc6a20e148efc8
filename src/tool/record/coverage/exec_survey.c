/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/exec_survey.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tool/base/system/processors.h"
#include "tool/base/util/memory.h"

enum {
	RING_PAGES = 16
};

static size_t mapping_size(void)
{
	return (1 + RING_PAGES) * (size_t) getpagesize();
}

void exec_survey_init(struct exec_survey *survey, pid_t pid)
{
	struct perf_event_attr wanted = { .size = sizeof(wanted),
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_DUMMY,
					  .inherit = true,
					  .exclude_kernel = true,
					  .exclude_hv = true,
					  .comm = true,
					  .comm_exec = true };

	*survey =
		(struct exec_survey){ .names = xcalloc(RECORDING_COUNTS, sizeof(*survey->names)) };
	/* An event that children inherit can be mapped only for one CPU at a time. */
	for (long cpu = 0; cpu < possible_cpu_count(); cpu++) {
		int event =
			syscall(SYS_perf_event_open, &wanted, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
		void *ring;

		if (event < 0)
			continue;
		ring = mmap(NULL, mapping_size(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
		close(event);
		if (ring != MAP_FAILED)
			vector_push(&survey->rings, ring);
	}
}

void exec_survey_deinit(struct exec_survey *survey)
{
	vector_for_each(ring, &survey->rings)
		munmap(*ring, mapping_size());
	vector_deinit(&survey->rings);
	free(survey->names);
	*survey = (struct exec_survey){ 0 };
}

static void read_ring(struct exec_survey *survey, struct perf_event_mmap_page *ring)
{
	const char *data = (const char *) ring + getpagesize();
	const size_t size = mapping_size() - getpagesize();
	uint64_t head = load_acquire(&ring->data_head);

	for (uint64_t tail = ring->data_tail; tail < head;) {
		struct {
			struct perf_event_header header;
			uint32_t pid, tid;
			char name[sizeof(survey->names->text)];
		} record;

		for (size_t i = 0; i < sizeof(record); i++)
			((char *) &record)[i] = data[(tail + i) % size];
		if (record.header.type == PERF_RECORD_COMM &&
		    (record.header.misc & PERF_RECORD_MISC_COMM_EXEC)) {
			struct exec_count_name *name =
				&survey->names[recording_count_index(record.name)];

			memcpy(name->text, record.name, sizeof(name->text) - 1);
			name->execs++;
		}
		tail += record.header.size ?: size;
	}
	store_release(&ring->data_tail, head);
}

void exec_survey_read(struct exec_survey *survey)
{
	vector_for_each(ring, &survey->rings)
		read_ring(survey, *ring);
}

void exec_survey_explain(struct exec_survey *survey, const pool_list *pools,
			 struct trace_health *health)
{
	const char *example = NULL;
	int64_t unknown = 0;
	char *cause;

	exec_survey_read(survey);
	/* Only the sum counts, since a program can have two names. A name is only a hint. */
	for (size_t i = 0; survey->names && i < RECORDING_COUNTS; i++) {
		uint32_t known = 0;

		vector_for_each(pool, pools)
			known += pool->file->state.known_execs[i];
		unknown += (int64_t) survey->names[i].execs - known;
		if (survey->names[i].execs > known)
			example = survey->names[i].text;
	}
	if (unknown <= 0)
		return;
	cause = xformat("%s%s started by a direct system call, and never loaded the tracer",
			example, unknown > 1 ? " and others were" : " was");
	trace_health_add_missing_process(
		health, cause,
		"Record it by itself, or check it with: lttng-callstack doctor PROGRAM");
	free(cause);
}
