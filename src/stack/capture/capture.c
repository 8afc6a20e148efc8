/* SPDX-License-Identifier: MIT */
#include "stack/capture/capture.h"

#include <sys/param.h>

#include "stack/unwind/libunwind.h"

enum {
	DEEP_CAPACITY = STACK_MAX_DEPTH + CAPTURE_SLACK,
	/*
	 * The most frames that a program's own tracing wrapper may put between its probe and the
	 * frame of the ip that it passes.
	 */
	MAX_OWN_WRAPPER_FRAMES = 4,
};

static ALWAYS_INLINE enum tracing_role role_at(const struct walk *walk, unsigned index)
{
	uintptr_t address = walk->addresses[index];
	struct loaded_module module;
	rule_t rule;

	/* Most code on 32-bit ARM is Thumb, whose rules are cached with the low bit set. */
	if (likely(word_cache_get(&rule_cache, address | ARCH_HAS_MODES, walk->salt, &rule)))
		return rule_role(rule);
	return walk_find_module(walk, index, address - 1, &module) ? module_tracing_role(&module)
								   : MODULE_APPLICATION;
}

/*
 * Skips the frames of our hooks. A process can have two of our hook libraries, and a hook in one
 * then calls the hook in the other.
 */
static unsigned past_hooks(const struct walk *walk, unsigned index)
{
	while (index + 1 < walk->count && walk->addresses[index] != STACK_ADDRESS_SIGNAL &&
	       role_at(walk, index) == MODULE_HOOKS)
		index++;
	return index;
}

/*
 * Returns the index of the first frame to record, after the tracer's frames.
 *
 * ip is usually the application's first return address, but a search for it is not enough. LTTng's
 * cyg-profile library passes a function's entry address, which can equal a return address further
 * out, and a program's own probes can pass anything. So the search stops near the first frame that
 * is in the application.
 */
static NOINLINE unsigned find_first_frame(const struct walk *walk, uintptr_t ip)
{
	enum tracing_role callee = MODULE_TRACER;
	unsigned i;

	for (i = 0; i < walk->count; i++) {
		enum tracing_role role;

		if (walk->addresses[i] == ip)
			return past_hooks(walk, i);
		role = role_at(walk, i);
		if (role == MODULE_APPLICATION)
			break;
		callee = role;
	}
	if (callee == MODULE_WRAPPER || callee == MODULE_HOOKS)
		return i;
	/* Frame i is a probe in the application. */
	for (unsigned above = i + 1; above < MIN(walk->count, i + 2 + MAX_OWN_WRAPPER_FRAMES);
	     above++) {
		if (walk->addresses[above] == ip)
			return above;
	}
	return i + 1;
}

static COLD bool is_return_address(uintptr_t address)
{
	struct loaded_module module;

	return rule_kind(rule_compute(module_find(address - 1, &module) ? &module : NULL, address,
				      false)) != RULE_NOT_RETURN;
}

/* Resets the capturer's walk. Lowers *limit if there is no memory for that many frames. */
static struct walk *empty_walk(struct capturer *capturer, unsigned *limit)
{
	struct walk *walk = &capturer->walk;

	walk->addresses = *limit > CAPTURE_LOGGED_FRAMES
				  ? scratch_get(&capturer->deep_addresses, true,
						DEEP_CAPACITY * sizeof(uintptr_t))
				  : NULL;
	if (!walk->addresses) {
		walk->addresses = capturer->addresses;
		*limit = MIN(*limit, CAPTURE_LOGGED_FRAMES);
	}
	walk->slots = NULL;
	walk_reset(walk);
	return walk;
}

/*
 * Leaves the walk empty in a nested capture, so that libunwind is never re-entered, either by a
 * signal handler or by the traced calls that libunwind itself makes.
 */
static NOINLINE const struct walk *walk_by_libunwind(struct capturer *capturer, unsigned limit)
{
	struct walk *walk = empty_walk(capturer, &limit);

	if (capturer->is_outermost)
		libunwind_walk(walk, limit);
	return walk;
}

#if NATIVE_WALKER

static NOINLINE const struct walk *walk_by_cfi(struct capturer *capturer,
					       const struct frame_state *start, unsigned limit)
{
	struct walk *walk = empty_walk(capturer, &limit);
	struct walker walker;

	walker_init(&walker, start, &capturer->signal_stack_pages);
	if (walker.is_on_own_stack) {
		walk->slots = capturer->slots;
		walk->checks = capturer->checks;
	}
	walk_advance(walk, &walker, MIN(limit, CAPTURE_LOGGED_FRAMES));
	if (unlikely(walk_is_short_of(walk, limit))) {
		walk->slots = NULL;
		walk_advance(walk, &walker, limit);
	}
	return walk;
}

/* Walks the first frames_by_cfi frames with CFI, and the rest with frame pointers. */
static NOINLINE const struct walk *walk_afresh(struct capturer *capturer,
					       const struct frame_state *start,
					       unsigned frames_by_cfi, unsigned limit)
{
	struct walk *walk = empty_walk(capturer, &limit);
	struct walker walker;

	walker_init(&walker, start, &capturer->signal_stack_pages);
	walk_advance(walk, &walker, MIN(frames_by_cfi, limit));
	walker.by_frame_pointer = true;
	walk_advance(walk, &walker, limit);
	return walk;
}

/*
 * The tracer's functions have no frame pointers, so their frames must be walked with CFI. Their
 * number is nearly always the same as last time, so that number is tried first.
 */
static NOINLINE const struct walk *walk_by_frame_pointers(struct capturer *capturer,
							  const struct frame_state *start,
							  uintptr_t ip, unsigned limit)
{
	if (capturer->frames_before_fp) {
		const struct walk *walk =
			walk_afresh(capturer, start, capturer->frames_before_fp, limit);

		if (find_first_frame(walk, ip) == capturer->frames_before_fp)
			return walk;
	}
	capturer->frames_before_fp =
		MAX(1, find_first_frame(walk_afresh(capturer, start, CAPTURE_SLACK, CAPTURE_SLACK),
					ip));
	return walk_afresh(capturer, start, capturer->frames_before_fp, limit);
}

static ALWAYS_INLINE const struct walk *take_walk(struct capturer *capturer,
						  const struct frame_state *start, uintptr_t ip,
						  enum context_unwinder unwinder, unsigned limit)
{
	/*
	 * Frame pointers form no chain on 32-bit ARM, because functions differ in where they point
	 * them within the frame.
	 */
	if (!ARCH_HAS_SECOND_FP && unlikely(unwinder == CONTEXT_UNWINDER_FP))
		return walk_by_frame_pointers(capturer, start, ip, limit);
	if (unlikely(unwinder == CONTEXT_UNWINDER_LIBUNWIND) && capturer->is_outermost &&
	    libunwind_is_loaded())
		return walk_by_libunwind(capturer, limit);
	return walk_by_cfi(capturer, start, limit);
}

#else

static const struct walk *take_walk(struct capturer *capturer, const struct frame_state *start,
				    uintptr_t ip, enum context_unwinder unwinder, unsigned limit)
{
	(void) start;
	(void) ip;
	(void) unwinder;
	return walk_by_libunwind(capturer, limit);
}

#endif

void capture(struct capturer *capturer, const struct frame_state *start, uintptr_t raw_ip,
	     const struct context_options *options, struct stack *ret)
{
	/*
	 * The walk for a stack of only ip. has_unlisted_code is set, since otherwise ip would be
	 * taken to be in a permanent module.
	 */
	static const struct walk unlisted = { .has_unlisted_code = true,
					      .salt = HASH_KEY_0,
					      .first_unproven = WALK_NEVER };
	const uintptr_t ip = ARCH_HAS_MODES ? raw_ip & arch_address_mask() : raw_ip;
	const struct walk *walk =
		take_walk(capturer, start, ip, options->unwinder, options->depth + CAPTURE_SLACK);
	const unsigned first = find_first_frame(walk, ip);

	/*
	 * A probe without CFI can stop the walk, or make it skip a frame. ip is still correct, so
	 * record it as the only frame.
	 */
	if (unlikely(first >= walk->count ||
		     (walk->addresses[first] != ip && walk->first_guess < first)) &&
	    is_return_address(raw_ip)) {
		capturer->only_frame = ip;
		*ret = (struct stack){ .frames = &capturer->only_frame,
				       .count = 1,
				       .end = STACK_UNSURE,
				       .walk = &unlisted };
		return;
	}
	ret->walk = walk;
	ret->first = first;
	ret->frames = walk->addresses + first;
	ret->end = stack_window(walk, first, options->depth, &ret->count);
}
