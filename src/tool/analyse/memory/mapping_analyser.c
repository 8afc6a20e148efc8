/* SPDX-License-Identifier: MIT */
/* The analyser of --mmap. It checks the calls against the kernel's peak of each address space. */
#include "tool/analyse/core/sums.h"
#include "tool/base/util/size.h"
#include "tool/model/address_space.h"

enum {
	/* The first heap, the stack and a few libraries take less. */
	USUAL_UNSEEN_MAPPINGS = 1 << 20
};

struct mapping_state {
	VECTOR(struct address_space *) spaces; /* by process number; some are NULL */
};

static struct mapping_state *mapping_state(const struct profile *profile)
{
	return profile->states[MEASURE_MAPPED];
}

static struct leftover *leftover_of(const struct sums *sums)
{
	return sums->results[MEASURE_MAPPED];
}

static struct address_space *space_of(struct profile *profile, const struct process *process)
{
	struct address_space **space =
		annotation_at(&mapping_state(profile)->spaces, process->number);

	if (!*space) {
		*space = xcalloc(1, sizeof(**space));
		(*space)->process = process;
		(*space)->ledger.observer = profile->observer.ledgers;
	}
	return *space;
}

/* The kernel's peak has no time, no thread and no stack, so it is a row only of whole processes. */
static void add_account(struct profile *profile, const struct event *event)
{
	const struct selection *selection = profile->selector.selection;
	struct address_space *space = space_of(profile, event->thread->process);
	const int64_t unseen = event->address_space_growth - space->whole_peak;

	space->has_account = true;
	if (unseen <= USUAL_UNSEEN_MAPPINGS ||
	    selector_ignores_stack(&profile->selector, event->stack) ||
	    !selector_takes_process(&profile->selector, space->process))
		return;
	space->unattributed = unseen;
	if (!selection_splits_threads(selection) && !selection_picks_threads(selection) &&
	    !selection->events.count)
		space->unattributed_site = profile_site(profile, event->stack, event);
}

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct address_space *space = space_of(profile, event->thread->process);

	if (event->kind == EVENT_MAPPING_ACCOUNT)
		add_account(profile, event);
	else if (!event->precedes_overlap)
		address_space_apply(
			space, event,
			site && !event->only_releases ? ledger_account(&space->ledger, site) : 0);
}

static void free_state(void *data)
{
	struct mapping_state *state = data;

	vector_for_each(space, &state->spaces) {
		if (*space)
			address_space_deinit(*space);
		free(*space);
	}
	vector_deinit(&state->spaces);
}

static int64_t peak_of(const struct address_space *space)
{
	return space->ledger.peak + (space->unattributed_site ? space->unattributed : 0);
}

static void sum_mappings(struct sums *sums)
{
	const struct address_space *highest = NULL;
	int64_t most = 0;

	vector_for_each(space, &mapping_state(sums->profile)->spaces) {
		if (!*space)
			continue;
		if (!highest || peak_of(*space) > peak_of(highest))
			highest = *space;
		most = MAX(most, (*space)->ledger.peak + (*space)->unattributed);
		if ((*space)->process->ended_in_exec)
			continue;
		vector_for_each(account, &(*space)->ledger.accounts)
			sums_count(sums, account->site, MEASURE_STILL_MAPPED, account->now.bytes);
	}
	if (!highest)
		return;
	sums_count_peak(sums, &highest->ledger, MEASURE_MAPPED);
	if (highest->unattributed_site)
		sums_count(sums, highest->unattributed_site, MEASURE_MAPPED, highest->unattributed);
	*leftover_of(sums) = (struct leftover){ peak_of(highest) - highest->ledger.peak,
						most - peak_of(highest) };
}

/* A process records the count as it exits or execs. One that is killed or goes on cannot. */
static bool lacks_mapping_account(const struct sums *sums)
{
	const struct profile *profile = sums->profile;

	vector_for_each(process, &sums->trace->processes.processes) {
		const uint32_t number = (*process)->number;
		const struct address_space *space =
			number < mapping_state(profile)->spaces.count
				? mapping_state(profile)->spaces.items[number]
				: NULL;

		if (selector_takes_process(&profile->selector, *process) &&
		    (space ? !space->has_account : (*process)->hooked_time != 0))
			return true;
	}
	return false;
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct leftover leftover = *leftover_of(sums);

	if (leftover.counted || leftover.possible)
		caveats_add_leftover(
			caveats, "unattributed", leftover, sums->totals[measure],
			xformat("By the kernel's count, the address space grew by %s more than the calls of mmap explain. That is [unattributed]: the arenas of malloc, the stacks of threads, and libraries. --ignore '[unattributed]' leaves it out.",
				size_for_reading(leftover.counted + leftover.possible).text));
	if (lacks_mapping_account(sums) &&
	    !patterns_match_name(&sums->profile->selector.selection->ignore, UNATTRIBUTED_FRAME))
		caveats_add(
			caveats, "unchecked", DOUBT_MAY_BE_HIGHER,
			"The trace lacks the kernel's count of what a process had mapped, so the arenas of malloc and the stacks of threads are missing. Record it until it exits, or ask only for the calls of mmap with --ignore '[unattributed]'.");
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	if (!profile_can_measure(sums->profile, MEASURE_MAPPED))
		return;
	summary->begin_line(summary, "Mapped");
	fprintf(summary->out, "%s at the peak, %s never unmapped\n",
		BYTES(sums->totals[MEASURE_MAPPED]), BYTES(sums->totals[MEASURE_STILL_MAPPED]));
}

static void visit_ledgers(const struct sums *sums, ledger_visitor *visit, void *data)
{
	vector_for_each(space, &mapping_state(sums->profile)->spaces) {
		if (*space)
			visit(data, (*space)->process, &(*space)->ledger);
	}
}

static const struct analyser mapping_analyser = {
	.kinds = KIND_BIT(EVENT_MMAP) | KIND_BIT(EVENT_MREMAP) | KIND_BIT(EVENT_MUNMAP) |
		 KIND_BIT(EVENT_MAPPING_ACCOUNT),
	.state_size = sizeof(struct mapping_state),
	.result_size = sizeof(struct leftover),
	.add_event = add_event,
	.free_state = free_state,
	.sum = sum_mappings,
	.summarise = summarise,
	.visit_ledgers = visit_ledgers,
};

const struct measure mapped_measure = {
	.name = "mapped",
	.title = "bytes mapped at the peak",
	.unit = UNIT_BYTES,
	.traits = IS_PEAK | GROUPS_BY_SIZE | IS_ALWAYS_IN_JSON,
	.analyser = &mapping_analyser,
	.source = EVENT_MMAP,
	.record_with = "--mmap",
	.default_rank = 60,
	.check = check,
};

const struct measure still_mapped_measure = {
	.name = "still-mapped",
	.title = "bytes never unmapped",
	.unit = UNIT_BYTES,
	.traits = NEEDS_START | NEEDS_END | GROUPS_BY_SIZE | IS_ALWAYS_IN_JSON,
	.analyser = &mapping_analyser,
	.source = EVENT_MMAP,
	.record_with = "--mmap",
};
