/* SPDX-License-Identifier: MIT */
#include "stack/capture/ids.h"

#include <string.h>
#include <sys/param.h>

#include "common/format/encode.h"

uint64_t defined_ids[1 << DEFINED_BUCKET_BITS][DEFINED_WAYS] __attribute__((aligned(64)));
uint32_t seconds_cut_short;

/*
 * The last stack that this thread defined. The next definition can borrow frames from it: it then
 * writes "@ID:FROM:COUNT" in place of the frames that the two stacks share.
 */
struct lender {
	const struct ust_field *field;
	uint32_t second;
	unsigned count;
	uint64_t id;
	uintptr_t frames[];
};

/* Consecutive frames that a new stack shares with the lender. */
struct shared_run {
	unsigned at;   /* the index of the first one in the new stack */
	unsigned from; /* the index of the first one in the lender */
	unsigned count;
};

enum {
	/* With fewer frames than this, their addresses are shorter than the reference. */
	SHORTEST_BORROWED_RUN = 3,
	/* The largest difference in depth that is tried when aligning two truncated stacks. */
	LARGEST_SHIFT = 24,
};

static struct lender *get_lender(struct id_maker *maker)
{
	bool is_deep = maker->stack.count > STACK_DEFAULT_DEPTH;

	return scratch_get(&maker->lenders, is_deep,
			   sizeof(struct lender) +
				   (is_deep ? STACK_MAX_DEPTH : STACK_DEFAULT_DEPTH) *
					   sizeof(uintptr_t));
}

void id_maker_map_memory(struct id_maker *maker)
{
	get_lender(maker);
}

/*
 * Finds the frames that the two stacks share, going inward from their outer ends. A positive shift
 * first skips that many outer frames of the new stack, and a negative shift skips the lender's.
 */
static struct shared_run common_run(const struct stack *stack, const struct lender *lender,
				    int shift)
{
	int at = (int) stack->count - MAX(shift, 0), from = (int) lender->count + MIN(shift, 0);
	int most = MIN(at, from), count = 0;

	while (count < most && stack->frames[at - count - 1] == lender->frames[from - count - 1])
		count++;
	return (struct shared_run){ at - count, from - count, count };
}

/*
 * Complete stacks line up at their outermost frames. Stacks that the depth limit truncated lose a
 * varying number of outer frames, so several alignments are tried for them.
 */
static struct shared_run find_shared_run(const struct stack *stack, const struct lender *lender)
{
	struct shared_run best = common_run(stack, lender, 0);

	if (stack->end != STACK_CUT && lender->count != STACK_DEFAULT_DEPTH)
		return best;
	for (int step = 2; step <= 2 * LARGEST_SHIFT + 1 && best.count < stack->count / 2; step++) {
		struct shared_run run =
			common_run(stack, lender, step % 2 ? -(step / 2) : step / 2);

		if (run.count > best.count)
			best = run;
	}
	return best;
}

char *id_write_definition(struct id_maker *maker, const struct ust_field *field, uint32_t second,
			  char *out)
{
	const struct stack *stack = &maker->stack;
	const struct lender *lender = get_lender(maker);
	unsigned written = 0;

	out = encode_id(out, maker->id);
	if (lender && lender->field == field && lender->second == second &&
	    lender->id != maker->id) {
		struct shared_run run = find_shared_run(stack, lender);

		if (run.count >= SHORTEST_BORROWED_RUN) {
			out = encode_addresses(out, stack->frames, run.at);
			out = encode_borrow(out, lender->id, run.from, run.count);
			written = run.at + run.count;
		}
	}
	return encode_end(encode_addresses(out, stack->frames + written, stack->count - written),
			  stack->end);
}

static void become_lender(struct id_maker *maker, const struct ust_field *field, uint32_t second)
{
	struct lender *lender = get_lender(maker);

	if (!lender)
		return;
	/* Invalidate the lender first, in case a signal handler jumps out of this update. */
	lender->field = NULL;
	signal_fence();
	lender->second = second;
	lender->count = maker->stack.count;
	lender->id = maker->id;
	memcpy(lender->frames, maker->stack.frames, lender->count * sizeof(uintptr_t));
	signal_fence();
	lender->field = field;
}

void id_mark_defined(struct id_maker *maker, const struct ust_field *field, uint64_t id,
		     uint32_t second)
{
	uint64_t entry, *bucket = defined_bucket(field, id, second, &entry);
	unsigned victim = id % DEFINED_WAYS;

	for (unsigned way = 0; way < DEFINED_WAYS; way++) {
		uint64_t found = load_relaxed(&bucket[way]);

		if (!found || (uint8_t) found != (uint8_t) second)
			victim = way;
	}
	store_release(&bucket[victim], entry);
	if (maker->note && maker->id == id)
		store_release(maker->note, id_note(field, id, second));
	/* The stack becomes the lender, unless another capture has overwritten its frames since. */
	if (maker->id == id &&
	    hash_words(maker->stack.frames, maker->stack.count, 0) == maker->frames_hash)
		become_lender(maker, field, second);
}
