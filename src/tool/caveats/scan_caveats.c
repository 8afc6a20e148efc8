/* The unfreed blocks of which no scan says whether they are lost. */
#include <inttypes.h>

#include "tool/caveats/caveats.h"

static const char *failure_of(const struct profile *profile, const struct process *process)
{
	const char *failure = process->number < profile->scans.count
				      ? profile->scans.items[process->number].failure
				      : NULL;

	return failure ?: "crashed, was killed or had not ended";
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
				string_pool_text(&sums->recording->stacks->strings,
						 item->heap->name));
		else if (*failure)
			caveats_add(
				caveats, "not-scanned", DOUBT_MAY_BE_HIGHER,
				"%s[%" PRId64 "] %s. It was not scanned, so any of its %" PRId64
				" unfreed blocks may be lost. Use --by leaks for it, and --pid for the others.",
				process->name ?: "A process", process->key.pid, failure,
				item->leaked.blocks);
	}
}
