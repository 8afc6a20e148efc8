/* Charges each directly lost block's site with that block and with what hangs from it. */
#include "tool/analysis/lost_graph.h"
#include "tool/analysis/sums.h"

enum standing {
	COUNTS = 1,
	IS_TRACERS, /* its own memory was no root, so they may only seem lost */
	IS_RUNTIMES,
	IS_SUPPRESSED,
};

struct lost_summer {
	struct sums *sums;
	const struct suppressions *suppressions;
	struct ownership *ownership;
	struct hash_map standings; /* by origin */
	const struct heap *heap;
	struct lost_graph graph;
};

static struct site *site_of(const struct lost_summer *summer, const struct block *block)
{
	if (!block || !block->account)
		return NULL;
	return &summer->sums->sites
			.items[summer->heap->ledger.accounts.items[block->account - 1].site - 1];
}

static struct origin origin_of(const struct lost_summer *summer, const struct block *block)
{
	const struct profile *profile = summer->sums->profile;
	const struct site *site = site_of(summer, block);
	uint32_t number;

	if (site && !profile->choose_site)
		return (struct origin){ site->stack, site->event };
	number = hash_map_get(&profile->origins_by_block, block_key(summer->heap, block->address));
	return number ? profile->origins.items[number - 1] : (struct origin){ 0 };
}

static enum standing standing_of(struct lost_summer *summer, const struct block *block)
{
	struct origin origin = origin_of(summer, block);
	uint32_t *standing =
		hash_map_slot(&summer->standings, hash_pair_key(origin.stack, origin.event));

	if (*standing)
		return *standing;
	if (ownership_of(summer->ownership, origin.stack) & OWNED_BY_TRACER)
		return *standing = IS_TRACERS;
	if (!summer->sums->profile->selector.selection->includes_internals &&
	    is_kept_by_runtime(summer->ownership, origin.stack, (struct holding){ block->size, 1 }))
		return *standing = IS_RUNTIMES;
	if (suppressions_cover(summer->suppressions, summer->sums->recording->stacks, origin.stack,
			       origin.event))
		return *standing = IS_SUPPRESSED;
	return *standing = COUNTS;
}

static const struct block *block_at(const struct lost_summer *summer, size_t index)
{
	return block_table_find(&summer->heap->blocks, summer->graph.blocks.items[index].address)
		.block;
}

/* Returns the bytes of the selected blocks that are pardoned by now. */
static int64_t pardon(struct lost_summer *summer, enum standing standing)
{
	struct lost_graph *graph = &summer->graph;
	int64_t bytes = 0;

	for (size_t i = 0; i < graph->blocks.count; i++) {
		const struct block *block =
			graph->blocks.items[i].owner ? NULL : block_at(summer, i);

		if (block && standing_of(summer, block) == standing)
			lost_graph_claim(graph, i, PARDONED);
	}
	for (size_t i = 0; i < graph->blocks.count; i++) {
		const struct block *block =
			graph->blocks.items[i].owner ? block_at(summer, i) : NULL;

		bytes += block && block->account ? block->size : 0;
	}
	return bytes;
}

/* The owner may be one that the trace lacks, through a filter or a fork. */
static void charge(struct lost_summer *summer, size_t index)
{
	uint32_t owner = summer->graph.blocks.items[index].owner;
	const struct block *block = owner == PARDONED ? NULL : block_at(summer, index);
	struct site *site;

	if (!block)
		return;
	site = site_of(summer, block_at(summer, owner - 1) ?: block);
	if (!site)
		return;
	site->sums[MEASURE_LOST] += block->size;
	site->sums[LOST_BLOCKS]++;
	site->sums[LOST_DIRECTLY] += owner == index + 1 ? block->size : 0;
}

static void sum_process(struct lost_summer *summer, const struct process_scan *scan)
{
	int64_t of_tracer;

	lost_graph_init(&summer->graph, scan->lost.items, scan->lost.count);
	of_tracer = pardon(summer, IS_TRACERS);
	summer->sums->suppressed_lost += pardon(summer, IS_SUPPRESSED) - of_tracer;
	/* As among the leaks. What the program hung from one of them is still lost. */
	for (size_t i = 0; i < summer->graph.blocks.count; i++) {
		const struct block *block = block_at(summer, i);

		if (block && standing_of(summer, block) == IS_RUNTIMES)
			summer->graph.blocks.items[i].owner = PARDONED;
	}
	lost_graph_choose_owners(&summer->graph);
	for (size_t i = 0; i < summer->graph.blocks.count; i++)
		charge(summer, i);
	lost_graph_deinit(&summer->graph);
}

void sum_lost_blocks(struct sums *sums, const struct suppressions *suppressions,
		     struct ownership *ownership)
{
	struct lost_summer summer = { .sums = sums,
				      .suppressions = suppressions,
				      .ownership = ownership };
	const struct profile *profile = sums->profile;

	vector_for_each(heap, &profile->heaps) {
		uint32_t number = (*heap)->process->number;

		summer.heap = *heap;
		if (!(*heap)->name && number < profile->scans.count)
			sum_process(&summer, &profile->scans.items[number]);
	}
	hash_map_deinit(&summer.standings);
}
