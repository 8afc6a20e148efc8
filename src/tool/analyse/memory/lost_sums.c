/* SPDX-License-Identifier: MIT */
/* Charges each directly lost block's site with that block and with what hangs from it. */
#include <string.h>

#include "tool/analyse/memory/lost_graph.h"
#include "tool/analyse/memory/scan_analyser.h"
#include "tool/base/util/strings.h"

enum {
	/* A vector's own functions are among so many of its block's innermost frames. */
	FRAMES_OF_VECTOR = 4
};

enum lost_kind {
	IS_UNKNOWN, /* the trace lacks it, as through a filter */
	COUNTS,
	IS_TRACERS, /* its own memory was no root, so they may only seem lost */
	IS_RUNTIMES,
	IS_SUPPRESSED,
};

/* What the trace says of a block of the scan's. */
struct known_block {
	int64_t size;
	uint32_t site; /* 0 if it is not selected */
	struct origin origin;
	enum lost_kind kind;
	const struct process *allocator; /* the process itself, or the ancestor that allocated it */
	const void *identity;		 /* equal in all processes that have the block */
};

struct lost_summer {
	struct sums *sums;
	struct hash_map kinds;	 /* by origin */
	struct hash_map counted; /* by identity, for processes that fork or are forked */
	const struct process *process;
	struct lost_graph graph;
	struct known_block *known; /* of each of the graph's */
};

static enum lost_kind kind_of(struct lost_summer *summer, struct origin origin, int64_t size)
{
	uint32_t *kind = hash_map_slot(&summer->kinds, hash_pair_key(origin.stack, origin.event));

	if (*kind)
		return *kind;
	if (ownership_of(&summer->sums->ownership, origin.stack) & OWNED_BY_TRACER)
		return *kind = IS_TRACERS;
	if (!summer->sums->profile->selector.selection->includes_internals &&
	    is_kept_by_runtime(&summer->sums->ownership, origin.stack, (struct holding){ size, 1 }))
		return *kind = IS_RUNTIMES;
	if (suppressions_cover(summer->sums->suppressions, summer->sums->trace->stacks,
			       origin.stack, origin.event))
		return *kind = IS_SUPPRESSED;
	return *kind = COUNTS;
}

/* In the process's own heap at its end, or else in its ancestors' at their forks. */
static struct known_block look_up(struct lost_summer *summer, uint64_t address)
{
	const struct profile *profile = summer->sums->profile;

	for (struct fork_point at = { summer->process->number, UINT32_MAX }; at.process;
	     at = inheritance_family(&heap_state(profile)->inheritance, at.process).birth) {
		const struct heap *heap = profile_malloc_heap(profile, at.process);
		const struct former_block *former =
			inheritance_find(&heap_state(profile)->inheritance, at, address);
		const struct block *block = former ? &former->block
					    : heap ? block_table_find(&heap->blocks, address).block
						   : NULL;
		struct origin origin;

		if (!heap || !block || !block->address)
			continue;
		origin = former ? former->origin
				: profile_origin_of(profile, &summer->sums->sites, heap, block);
		return (struct known_block){
			block->size,
			block->account ? heap->ledger.accounts.items[block->account - 1].site : 0,
			origin,
			kind_of(summer, origin, block->size),
			heap->process,
			block
		};
	}
	return (struct known_block){ 0 };
}

static bool is_of_vector(struct stack_table *stacks, uint32_t stack)
{
	for (int i = 0; i < FRAMES_OF_VECTOR && !is_root(stack);
	     i++, stack = call_tree_caller(&stacks->tree, stack)) {
		const place_list *places =
			stack_table_places(stacks, stack_table_top(stacks, stack));

		vector_for_each(place, places) {
			if (place_is_in_standard_library(place) &&
			    strstr(place->function->name, "ector"))
				return true;
		}
	}
	return false;
}

/* The function that the stack's innermost frame calls, or "" if that is not known. */
static const char *allocating_function(struct stack_table *stacks, uint32_t stack)
{
	const struct frame *frame = is_root(stack) ? NULL : stack_table_top(stacks, stack);

	return frame && frame->module && frame->kind == FRAME_RETURN
		       ? stacks->namer->import_called(stacks->namer, frame->module, frame->address)
				 ?: ""
		       : "";
}

/* libstdc++'s operator new[] jumps to operator new, which calls malloc. */
static const char *allocating_operator(struct stack_table *stacks, uint32_t stack)
{
	if (!is_root(stack) &&
	    string_starts_with(stack_table_symbol(stacks, stack_table_top(stacks, stack)) ?: "",
			       "_Zn"))
		stack = call_tree_caller(&stacks->tree, stack);
	return allocating_function(stacks, stack);
}

/* Returns what a word that may be a pointer makes of its block: an owner, or 0 if it is none. */
static uint32_t judge_doubt(struct lost_summer *summer, const struct lost_doubt *doubt)
{
	struct stack_table *stacks = summer->sums->trace->stacks;
	const char *function;

	if (doubt->kind == SCAN_VECTOR_END)
		return is_of_vector(stacks, look_up(summer, doubt->address).origin.stack)
			       ? 0
			       : POSSIBLY_LOST;
	if (doubt->kind != SCAN_EMPTY_ARRAY)
		return POSSIBLY_LOST;
	function = allocating_operator(stacks, summer->known[doubt->block].origin.stack);
	return string_starts_with(function, "_Zna") ? NOT_LOST : *function ? 0 : POSSIBLY_LOST;
}

static void claim_doubted(struct lost_summer *summer, uint32_t owner)
{
	vector_for_each(doubt, &summer->graph.doubts) {
		if (!summer->graph.blocks.items[doubt->block].owner &&
		    judge_doubt(summer, doubt) == owner)
			lost_graph_claim(&summer->graph, doubt->block, owner);
	}
}

/* Returns the bytes of the selected blocks that are not lost by now. */
static int64_t claim_kind(struct lost_summer *summer, enum lost_kind kind)
{
	struct lost_graph *graph = &summer->graph;
	int64_t bytes = 0;

	for (size_t i = 0; i < graph->blocks.count; i++) {
		if (summer->known[i].kind == kind)
			lost_graph_claim(graph, i, NOT_LOST);
	}
	for (size_t i = 0; i < graph->blocks.count; i++)
		bytes += graph->blocks.items[i].owner && summer->known[i].site
				 ? summer->known[i].size
				 : 0;
	return bytes;
}

/* A block that a parent and its children have all lost counts once. */
static bool is_counted_already(struct lost_summer *summer, const struct known_block *block)
{
	const struct inheritance *inheritance = &heap_state(summer->sums->profile)->inheritance;

	return inheritance_family(inheritance, block->allocator->number).forks &&
	       (*hash_map_slot(&summer->counted, (uintptr_t) block->identity))++;
}

static void charge(struct lost_summer *summer, size_t index)
{
	const struct selector *selector = &summer->sums->profile->selector;
	const uint32_t owner = summer->graph.blocks.items[index].owner;
	const struct known_block *block = &summer->known[index], *charged = block;
	int64_t *sums;

	if (owner == NOT_LOST || !block->kind ||
	    !selector_takes_process(selector, summer->process) || is_counted_already(summer, block))
		return;
	if (owner != POSSIBLY_LOST && summer->known[owner - 1].kind)
		charged = &summer->known[owner - 1];
	if (!charged->site) {
		scan_result(summer->sums)->lost_of_parents +=
			selector_takes_process(selector, block->allocator) ? 0 : block->size;
		return;
	}
	sums = summer->sums->sites.items[charged->site - 1].sums;
	sums[owner == POSSIBLY_LOST ? MEASURE_POSSIBLY_LOST : MEASURE_LOST] += block->size;
	sums[LOST_BLOCKS] += owner != POSSIBLY_LOST;
	scan_result(summer->sums)->lost_directly += owner == index + 1 ? block->size : 0;
}

static void sum_process(struct lost_summer *summer, const struct process_scan *scan)
{
	struct lost_graph *graph = &summer->graph;
	int64_t unsuppressed;

	lost_graph_init(graph, scan->lost.items, scan->lost.count);
	summer->known = xcalloc(graph->blocks.count + 1, sizeof(*summer->known));
	for (size_t i = 0; i < graph->blocks.count; i++)
		summer->known[i] = look_up(summer, graph->blocks.items[i].address);
	claim_doubted(summer, NOT_LOST);
	unsuppressed = claim_kind(summer, IS_TRACERS);
	scan_result(summer->sums)->suppressed_lost +=
		claim_kind(summer, IS_SUPPRESSED) - unsuppressed;
	/* As among the leaks. What the program hung from one of them is still lost. */
	for (size_t i = 0; i < graph->blocks.count; i++) {
		if (summer->known[i].kind == IS_RUNTIMES)
			graph->blocks.items[i].owner = NOT_LOST;
	}
	claim_doubted(summer, POSSIBLY_LOST);
	lost_graph_choose_owners(graph);
	for (size_t i = 0; i < graph->blocks.count; i++)
		charge(summer, i);
	free(summer->known);
	lost_graph_deinit(graph);
}

void sum_lost_blocks(struct sums *sums)
{
	struct lost_summer summer = { .sums = sums };
	const struct profile *profile = sums->profile;

	for (size_t number = 1; number < scan_state(profile)->scans.count; number++) {
		summer.process = sums->trace->processes.processes.items[number - 1];
		sum_process(&summer, &scan_state(profile)->scans.items[number]);
	}
	hash_map_deinit(&summer.kinds);
	hash_map_deinit(&summer.counted);
}
