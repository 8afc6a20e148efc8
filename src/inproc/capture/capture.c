#include "inproc/capture/capture.h"

#include <sys/param.h>

#include "inproc/unwind/libunwind.h"

enum {
	SHALLOW_CAPACITY = STACK_DEFAULT_DEPTH + CAPTURE_SLACK,
	DEEP_CAPACITY = STACK_MAX_DEPTH + CAPTURE_SLACK,
	/* How many frames of its own a program's wrapper may put between its probe and its ip. */
	MAX_OWN_WRAPPER_FRAMES = 4,
};

static ALWAYS_INLINE enum tracing_role role_at(const struct walk *walk, unsigned index)
{
	uintptr_t address = walk->addresses[index];
	struct loaded_module module;
	rule_t rule;

	if (likely(word_cache_get(&rule_cache, address, walk->salt, &rule)))
		return rule_role(rule);
	return walk_find_module(walk, index, address - 1, &module) ? module_tracing_role(&module)
								   : MODULE_APPLICATION;
}

/*
 * ip is usually the application's first return address. But cyg-profile gives a function's entry,
 * which can equal a return address further out, and a program's own probes can give anything.
 */
static NOINLINE unsigned find_first_frame(const struct walk *walk, uintptr_t ip)
{
	enum tracing_role callee = MODULE_TRACER;
	unsigned i;

	for (i = 0; i < walk->count; i++) {
		enum tracing_role role;

		if (walk->addresses[i] == ip)
			return i;
		role = role_at(walk, i);
		if (role == MODULE_APPLICATION)
			break;
		callee = role;
	}
	if (callee == MODULE_WRAPPER)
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

/* Nearly always, ip is where it was last time, and was called by a wrapper or by a probe. */
static ALWAYS_INLINE bool is_first_frame(const struct walk *walk, unsigned index, uintptr_t ip)
{
	if (index < 2 || index >= walk->count || walk->addresses[index] != ip ||
	    walk->addresses[index - 1] == ip)
		return false;
	return role_at(walk, index - 2) == MODULE_TRACER ||
	       role_at(walk, index - 1) == MODULE_WRAPPER;
}

static ALWAYS_INLINE void trim(struct capturer *capturer, const struct walk *walk, uintptr_t ip)
{
	unsigned first = is_first_frame(walk, capturer->first_frame, ip)
				 ? capturer->first_frame
				 : find_first_frame(walk, ip);
	bool has_reached_ip = first < walk->count && walk->addresses[first] == ip;

	capturer->serial++;
	capturer->trimmed_walk = walk;
	capturer->trimmed_ip = ip;
	capturer->trimmed_checksum = 0;
	capturer->first_frame = first;
	/* A probe without CFI can stop the walk, or make it skip a frame. ip is still true. */
	capturer->has_only_ip = !has_reached_ip &&
				(first >= walk->count || walk->first_guess < first) &&
				is_return_address(ip);
}

/* Lowers *limit if there is no memory for so many frames. */
static struct walk *empty_plain_walk(struct capturer *capturer, unsigned *limit)
{
	struct walk *walk = &capturer->plain_walk;

	walk->addresses = *limit > SHALLOW_CAPACITY ? scratch_get(&capturer->deep_addresses, true,
								  DEEP_CAPACITY * sizeof(uintptr_t))
						    : NULL;
	if (!walk->addresses) {
		walk->addresses = capturer->addresses;
		*limit = MIN(*limit, SHALLOW_CAPACITY);
	}
	walk_reset(walk);
	return walk;
}

/* libunwind is not re-entered, whether by a signal or by its own traced calls. */
static NOINLINE const struct walk *walk_by_libunwind(struct capturer *capturer, unsigned limit)
{
	struct walk *walk = empty_plain_walk(capturer, &limit);

	if (capturer->is_outermost)
		libunwind_walk(walk, limit);
	return walk;
}

#if NATIVE_WALKER

/* By CFI for so many frames, and then by frame pointers. */
static NOINLINE const struct walk *walk_afresh(struct capturer *capturer,
					       const struct frame_state *start,
					       unsigned frames_by_cfi, unsigned limit)
{
	struct walk *walk = empty_plain_walk(capturer, &limit);
	struct walker walker;

	walker_init(&walker, start, &capturer->signal_stack_pages);
	walk_advance(walk, &walker, MIN(frames_by_cfi, limit), UINTPTR_MAX);
	walker.by_frame_pointer = true;
	if (walk->end == WALK_OPEN && walk->count < limit)
		walk_advance(walk, &walker, limit, UINTPTR_MAX);
	return walk;
}

/* The tracer's frames keep no frame pointers. There are nearly always as many as last time. */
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

static ALWAYS_INLINE struct last_walk *get_last_walk(struct capturer *capturer, unsigned limit)
{
	bool is_deep = limit > SHALLOW_CAPACITY;
	size_t capacity = is_deep ? DEEP_CAPACITY : SHALLOW_CAPACITY;
	struct last_walk *last_walk =
		capturer->is_outermost
			? scratch_get(&capturer->last_walks, is_deep, last_walk_size(capacity))
			: NULL;

	if (last_walk && unlikely(!last_walk->last))
		last_walk_init(last_walk, capacity);
	return last_walk;
}

/* Returns NULL for a walk that is the same as the one last trimmed. */
static ALWAYS_INLINE const struct walk *take_walk(struct capturer *capturer,
						  const struct frame_state *start, uintptr_t ip,
						  enum context_unwinder unwinder, unsigned limit)
{
	struct last_walk *last_walk;

	if (unlikely(unwinder == CONTEXT_UNWINDER_FP))
		return walk_by_frame_pointers(capturer, start, ip, limit);
	if (unlikely(unwinder == CONTEXT_UNWINDER_LIBUNWIND) && capturer->is_outermost &&
	    libunwind_is_loaded())
		return walk_by_libunwind(capturer, limit);
	last_walk = get_last_walk(capturer, limit);
	if (unlikely(!last_walk))
		return walk_afresh(capturer, start, limit, limit);
	if (last_walk_update(last_walk, start, limit, &capturer->signal_stack_pages) ||
	    last_walk->last != capturer->trimmed_walk || ip != capturer->trimmed_ip)
		return last_walk->last;
	return NULL;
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

void capturer_forget(struct capturer *capturer)
{
	struct last_walk *last_walks[] = { capturer->last_walks.small, capturer->last_walks.large };

	for (size_t i = 0; i < ARRAY_SIZE(last_walks); i++) {
		if (last_walks[i])
			last_walks[i]->last = NULL;
	}
	capturer->trimmed_walk = NULL;
	capturer->trimmed_checksum = 0;
	capturer->shapes.walk.salt = 0;
	capturer->repeats = 0;
	capturer->signal_stack_pages = (struct signal_stack_pages){ 0 };
}

void capture(struct capturer *capturer, const struct frame_state *start, uintptr_t ip,
	     const struct context_options *options, struct stack *ret)
{
	const struct walk *walk =
		take_walk(capturer, start, ip, options->unwinder, options->depth + CAPTURE_SLACK);

	if (walk) {
		/* The first walk of a long run is new only because shapes have served until now. */
		if (capturer->trimmed_walk || !capture_is_in_long_run(capturer))
			capturer->repeats = 0;
		trim(capturer, walk, ip);
	} else if (!capture_is_in_long_run(capturer)) {
		capturer->repeats++;
	}
	ret->walk = capturer->trimmed_walk;
	ret->serial = capturer->serial;
	ret->first = capturer->first_frame;
	ret->frames = ret->walk->addresses + capturer->first_frame;
	ret->end = stack_window(ret->walk, capturer->first_frame, options->depth, &ret->count);
	if (unlikely(capturer->has_only_ip)) {
		/* A walk that lists no module for this frame would pass it off as permanent. */
		static const struct walk unlisted = { .has_unlisted_code = true,
						      .salt = HASH_KEY_0,
						      .first_unproven = WALK_NEVER };

		*ret = (struct stack){ .frames = &capturer->trimmed_ip,
				       .count = 1,
				       .end = STACK_UNSURE,
				       .walk = &unlisted,
				       .serial = ret->serial };
	}
}
