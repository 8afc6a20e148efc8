/* SPDX-License-Identifier: MIT */
/* The unfreed blocks of which no scan says whether they are lost. */
#include <inttypes.h>

#include "tool/analyse/caveats/caveats.h"
#include "tool/base/util/size.h"

static const char *failure_of(const struct profile *profile, const struct process *process)
{
	const char *failure = process->number < profile->scans.count
				      ? profile->scans.items[process->number].failure
				      : NULL;

	return failure ?: "was killed by a signal, ran on, or ended without libc's exit as Go programs do";
}

void caveats_of_scans(caveat_list *caveats, const struct sums *sums)
{
	vector_for_each(item, &sums->heaps) {
		const struct process *process = item->heap->process;
		const char *failure = failure_of(sums->profile, process);

		if (!item->leaked.blocks)
			continue;
		if (item->heap->name)
			caveats_add(
				caveats, "not-scanned", DOUBT_MAY_BE_HIGHER,
				"The scan knows only malloc's blocks, so any of the %" PRId64
				" unfreed ones of the heap '%s' may be lost. Use --by leaks for them, and --heap malloc for the rest.",
				item->leaked.blocks,
				string_pool_text(&sums->trace->stacks->strings, item->heap->name));
		else if (*failure)
			caveats_add(
				caveats, "not-scanned", DOUBT_MAY_BE_HIGHER,
				"%s[%" PRId64 "] %s. It was not scanned, so any of its %" PRId64
				" unfreed blocks may be lost. Use --by leaks for it, and --pid for the others.",
				process->name ?: "A process", process->key.pid, failure,
				item->leaked.blocks);
	}
}

static void check_allocators(caveat_list *caveats, const struct sums *sums)
{
	const struct process_table *processes = &sums->trace->processes;

	vector_for_each(scan, &sums->profile->scans) {
		const size_t number = scan - sums->profile->scans.items;

		if (!scan->unknown_allocator ||
		    !selector_takes_process(&sums->profile->selector,
					    processes->processes.items[number - 1]))
			continue;
		caveats_add(
			caveats, "unknown-allocator", DOUBT_MAY_BE_HIGHER,
			"The scan cannot tell the memory of the allocator in %s from the program's, so that allocator's own pointers may hide lost blocks. Use --by leaks, or run the program with glibc's malloc.",
			string_pool_text(&sums->trace->stacks->strings, scan->unknown_allocator));
		return;
	}
}

void caveats_of_lost_blocks(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const int64_t possibly = measure == MEASURE_LOST ? sums->totals[MEASURE_POSSIBLY_LOST] : 0;

	caveats_of_scans(caveats, sums);
	check_allocators(caveats, sums);
	if (possibly)
		caveats_add_leftover(
			caveats, "possibly-lost", (struct leftover){ 0, possibly },
			sums->totals[measure],
			xformat("Another %s may be lost, since only words that need not be pointers lead there. --by possibly-lost shows those blocks, and --suppressions can accept them.",
				size_for_reading(possibly).text));
	if (sums->lost_of_parents)
		caveats_add_leftover(
			caveats, "possibly-lost", (struct leftover){ 0, sums->lost_of_parents },
			sums->totals[measure],
			xformat("These processes have also lost %s that they had inherited. Add their parent to --pid to see those blocks.",
				size_for_reading(sums->lost_of_parents).text));
}
