/* SPDX-License-Identifier: MIT */
/* The caveats about options that matched nothing, or that could not be applied for sure. */
#include <inttypes.h>

#include "tool/analyse/caveats/caveats.h"

static void check_focus(caveat_list *caveats, const struct selector *selector)
{
	bool is_mistyped = false;

	vector_for_each(pattern, &selector->selection->focus) {
		if (pattern_find_function(*pattern, selector->trace->stacks))
			continue;
		is_mistyped = true;
		caveats_add(
			caveats, "no-match", DOUBT_MAY_BE_HIGHER,
			"No function of any recorded module matches --focus %s. Check its spelling with 'nm -C', and that its module is there and not stripped. A pattern matches a whole name; '*' stands for any text.",
			*pattern);
	}
	/* That a function allocates nothing is an answer, so this one leaves a verdict alone. */
	if (selector->selection->focus.count && !is_mistyped && !selector->saw_focus)
		caveats_add(
			caveats, "no-match", DOUBT_NONE,
			"No stack holds a function that matches --focus, though there is such a function.");
}

/* A selector that matches nothing is usually mistyped, and would make any limit hold. */
void caveats_of_selection(caveat_list *caveats, const struct selector *selector)
{
	const struct selection *selection = selector->selection;
	const struct {
		bool is_met;
		const char *option, *value;
	} checks[] = {
		{ selector->saw_event || !selection->events.count, "--event", NULL },
		{ selector->saw_thread, "--pid or --tid", NULL },
		{ selector->saw_heap || !selection->heaps.count, "--heap", NULL },
		{ selector->saw_time, "--begin and --end", NULL },
		{ selector->saw_opening || !selection->opening_event, "--between",
		  selection->opening_event },
		{ selector->saw_closing || !selection->closing_event, "--between",
		  selection->closing_event },
	};

	if (!selector->has_begun)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (!checks[i].is_met)
			caveats_add(
				caveats, "no-match", DOUBT_EITHER_WAY,
				"No event matches %s%s%s. 'lttng-callstack view' shows what the trace holds.",
				checks[i].option, checks[i].value ? " " : "",
				checks[i].value ?: "");
	}
	if (selector->stretches.has_nested && selector->stretches.unended)
		caveats_add(
			caveats, "unended-stretches", DOUBT_NONE,
			"The event %s came again before %s did, so the stretches nest, and %" PRIu32
			" of them never ended. Each of those holds all that its thread did afterwards. If that is not meant, choose two events that come equally often.",
			selection->opening_event, selection->closing_event,
			selector->stretches.unended);
	vector_for_each(cause, &selector->trace->unmatched_options)
		caveats_add(caveats, "no-match", DOUBT_EITHER_WAY,
			    "%s 'lttng-callstack view' shows what the trace holds.", *cause);
	check_focus(caveats, selector);
}

static const struct {
	unsigned lack;
	const char *cause, *cure;
} lacks[] = {
	{ LACKS_FRAMES, "are cut, incomplete or unknown",
	  "Record with a larger --depth; 'lttng-callstack doctor TRACE' names code without unwind tables." },
	{ LACKS_BINARY, "have frames whose binary is missing",
	  "Point --sysroot or --symbols at the recorded build." },
	{ LACKS_SYMBOLS, "have frames in a stripped module",
	  "Install its debug symbols, set DEBUGINFOD_URLS, or use --symbols." },
};

/* The sites that add to the measure and lack this. Those that lack more are counted only once. */
static size_t count_sites(const struct sums *sums, enum quantity measure, unsigned lack,
			  int64_t *amount)
{
	size_t count = 0;

	*amount = 0;
	vector_for_each(site, &sums->sites) {
		unsigned found = selector_lacks(&sums->profile->selector, site->stack);

		if (site->sums[measure] && (found & -found) == lack) {
			*amount += site->sums[measure];
			count++;
		}
	}
	return count;
}

/* A function that the program's modules are known to have is not one of their nameless ones. */
static bool may_be_stripped(const struct selector *selector)
{
	vector_for_each(pattern, &selector->selection->focus) {
		if (pattern_find_function(*pattern, selector->trace->stacks) == FUNCTION_IN_RUNTIME)
			return true;
	}
	return false;
}

static void add_unjudged(caveat_list *caveats, const char *option, size_t count, size_t lack)
{
	caveats_add(caveats, "not-judged", DOUBT_MAY_BE_HIGHER,
		    "%s cannot be judged for %zu of the stacks, which %s. %s", option, count,
		    lacks[lack].cause, lacks[lack].cure);
}

void caveats_of_unjudged_stacks(caveat_list *caveats, const struct sums *sums,
				enum quantity measure)
{
	const struct selector *selector = &sums->profile->selector;

	for (size_t i = 0; i < ARRAY_SIZE(lacks); i++) {
		unsigned lack = lacks[i].lack;
		int64_t amount;
		size_t count = sums->overlooked
				       ? count_sites(sums->overlooked, measure, lack, &amount)
				       : 0;

		if (count && (lack != LACKS_SYMBOLS || may_be_stripped(selector)))
			add_unjudged(caveats, "--focus", count, i);
		count = selector->selection->ignore.count
				? count_sites(sums, measure, lack, &amount)
				: 0;
		if (count && lack != LACKS_SYMBOLS) {
			add_unjudged(caveats, "--ignore", count, i);
			caveats->items[caveats->count - 1].excess = amount;
		}
	}
}
