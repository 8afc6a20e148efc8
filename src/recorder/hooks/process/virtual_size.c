/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/process/virtual_size.h"

#include <sys/param.h>

#include "common/system/proc_lines.h"
#include "recorder/link/own_memory.h"
#include "recorder/output/output.h"

/* In KiB. */
struct virtual_size {
	uint64_t now, peak, own;
};

static struct virtual_size at_start; /* all 0 if it is not known */

static void take_sizes(const char *line, void *data)
{
	struct virtual_size *size = data;

	proc_line_take_number(line, "VmPeak:", &size->peak);
	proc_line_take_number(line, "VmSize:", &size->now);
}

static struct virtual_size read_size(void)
{
	struct virtual_size size = { .own = own_memory_size() >> 10 };

	return proc_lines_visit("/proc/thread-self/status", take_sizes, &size)
		       ? size
		       : (struct virtual_size){ 0 };
}

void virtual_size_begin(void)
{
	const struct shared_state *state = recording_link_state();

	at_start = (state ? state->wants_mappings : recording_link.is_by_hand)
			   ? read_size()
			   : (struct virtual_size){ 0 };
}

void virtual_size_end(void)
{
	const struct virtual_size size = at_start.now ? read_size() : at_start;
	/* If VmPeak has not risen, the peak may be older than the recording. */
	const uint64_t most = size.peak > at_start.peak ? size.peak : size.now;
	const int64_t growth =
		(int64_t) (most - size.own) - (int64_t) (at_start.now - at_start.own);

	if (size.now)
		OUTPUT_NUMBERS(RECORDED_MAPPING_ACCOUNT, NULL, (uint64_t) MAX(growth, 0) << 10);
}
