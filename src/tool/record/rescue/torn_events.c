#include "tool/record/rescue/torn_events.h"

#include <poll.h>

#include "tool/record/rescue/ring_files.h"
#include "tool/system/child_process.h"

enum {
	/* Checks are counted, not timed, since we may have been stopped along with the writer. */
	CHECKS_UNTIL_DEAD = 12,
	MAX_WAITS_FOR_CONSUMER = 5000,
};

static bool is_any_stopped(void)
{
	process_list all = process_descendants(NULL);
	bool is_stopped = false;

	vector_for_each(process, &all)
		is_stopped |= process->is_stopped;
	vector_deinit(&all);
	return is_stopped;
}

void torn_events_check(struct torn_events *torn, const char *buffers)
{
	uint64_t signature = ring_files_find_stalls(buffers, false).signature;

	torn->checks = signature && signature == torn->signature ? torn->checks + 1 : 0;
	torn->signature = signature;
	if (torn->checks < CHECKS_UNTIL_DEAD)
		return;
	torn->checks = 0;
	if (!is_any_stopped())
		torn->lost += ring_files_find_stalls(buffers, true).skipped;
}

void torn_events_mend(struct torn_events *torn, const char *buffers, bool is_snapshot)
{
	for (int waits = 0; !is_snapshot && waits < MAX_WAITS_FOR_CONSUMER; waits++) {
		struct ring_stalls stalls = ring_files_find_stalls(buffers, true);

		torn->lost += stalls.skipped;
		if (!stalls.count)
			break;
		poll(NULL, 0, 1);
	}
	torn->lost += ring_files_mend(buffers, is_snapshot);
}
