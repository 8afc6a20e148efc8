/* The caveats about waits. */
#include <string.h>

#include "tool/caveats/caveats.h"

/* From an event to itself, the last stretch never ends. */
static bool has_open_stretch(const struct selector *selector)
{
	const struct selection *selection = selector->selection;

	return selection->opening_event && selector->stretches.unended &&
	       strcmp(selection->opening_event, selection->closing_event) != 0;
}

void caveats_of_waits(caveat_list *caveats, const struct sums *sums)
{
	if (sums->idle_time) {
		caveats_add(
			caveats, "idle-threads", DOUBT_NONE,
			"The time for which threads idled in a pool is left out. --all includes it, as do --between, --tid and --focus.");
		caveats->items[caveats->count - 1].margin_above = sums->idle_time;
	}
	if (has_open_stretch(&sums->profile->selector))
		caveats_add(
			caveats, "open-stretch", DOUBT_MAY_BE_HIGHER,
			"A stretch of --between never ended, and a call is recorded only once it returns. Its thread may have been blocked since: --each shows which it is.");
}
