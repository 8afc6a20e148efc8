/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/heap_hooks.h"

#include <string.h>
#include <unistd.h>

#include "recorder/hooks/heap/sampler.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/rebind/rebind.h"
#include "recorder/scan/watch.h"

enum {
	HOOK_COUNT = 512,
	MAX_ARGUMENTS = 6,
};

/* Every argument and result of an allocator is an integer or a pointer, so one type serves all. */
typedef uintptr_t word;
typedef word any_function(word, word, word, word, word, word);

struct heap_hook;
typedef word direct_function(word first, word second, word third, word fourth,
			     const struct heap_hook *hook, void *caller);

struct heap_hook {
	/* The fast path for the common functions. Its frame is then our only one on the stack. */
	direct_function *direct;
	/*
	 * When blocks are tracked for a scan, the fast path is here instead, and usable_size is
	 * set.
	 */
	direct_function *watched;
	usable_size_function *usable_size;
	any_function *original;
	const struct entry_point *entry;
	/*
	 * The allocator's address range. The size is 0 if the original calls no other hooked
	 * function.
	 */
	uintptr_t allocator_start, allocator_size;
};

static struct heap_hook hooks[HOOK_COUNT];
static size_t hook_count;
static void (*loader_watcher)(void);
static bool is_sampling;

/*
 * The hook whose original function this thread is in, if that function may call another hooked one.
 */
static THREAD_LOCAL const struct heap_hook *outer_hook;

/*
 * Whether the allocator is calling itself, as when its calloc calls its malloc. Only the outer call
 * is recorded. If the inner call is a tail call, its return address is in our outer hook.
 */
static ALWAYS_INLINE bool is_inner_call(const void *caller)
{
	return outer_hook &&
	       (dynamic_module_holds(&known_modules.own, caller) ||
		(uintptr_t) caller - outer_hook->allocator_start < outer_hook->allocator_size);
}

#define CALL_ORIGINAL(hook, ...) \
	({ \
		const struct heap_hook *outer_ = outer_hook; \
		word result_; \
\
		if ((hook)->allocator_size) \
			outer_hook = (hook); \
		result_ = (hook)->original(__VA_ARGS__); \
		outer_hook = outer_; \
		result_; \
	})

/* Returns whether the allocation should be recorded. */
static ALWAYS_INLINE bool notice_allocation(void *caller)
{
	if (unlikely(is_inner_call(caller)))
		return false;
	if (unlikely(dynamic_module_holds(&known_modules.loader, caller)))
		loader_watcher();
	return true;
}

static ALWAYS_INLINE void record_allocation(struct heap_call call, void *caller)
{
	if (notice_allocation(caller))
		output_allocation(call.event, call.block, call.size, call.extra, call.error,
				  caller);
}

/*
 * Call this before the real free. Afterwards, another thread could get the same address and record
 * its allocation first.
 */
static ALWAYS_INLINE void record_free(enum heap_event event, word block, void *caller)
{
	if (block && likely(!is_inner_call(caller)))
		output_free(event, block, caller);
}

#define DIRECT(name) \
	static word name(word first, word second, word third, word fourth, \
			 const struct heap_hook *hook, void *caller)
#define PASS_ON() CALL_ORIGINAL(hook, first, second, third, fourth, 0, 0)

#define DIRECT_ALLOCATION(name, event, size, extra) \
	DIRECT(name) \
	{ \
		word block = PASS_ON(); \
\
		record_allocation((struct heap_call){ event, 0, block, size, extra }, caller); \
		return block; \
	}
#define DIRECT_FREE(name, event) \
	DIRECT(name) \
	{ \
		record_free(event, first, caller); \
		return PASS_ON(); \
	}

DIRECT_ALLOCATION(direct_malloc, HEAP_MALLOC, first, 0)
DIRECT_ALLOCATION(direct_new, HEAP_OTHER_MALLOC, first, 0)
DIRECT_ALLOCATION(direct_calloc, HEAP_CALLOC, second, first)
DIRECT_ALLOCATION(direct_realloc, HEAP_REALLOC, second, first)
DIRECT_FREE(direct_free, HEAP_FREE)
DIRECT_FREE(direct_delete, HEAP_OTHER_FREE)

static NOINLINE word call_any(word a, word b, word c, word d, word e, word f,
			      const struct heap_hook *hook, void *caller);

/*
 * No tail call here: outer_hook must be set during the call, so that inner calls are not counted.
 */
static NOINLINE word pass_on_as_outer(word first, word second, word third, word fourth,
				      const struct heap_hook *hook)
{
	word result;

	outer_hook = hook;
	result = hook->original(first, second, third, fourth, 0, 0);
	outer_hook = NULL;
	return result;
}

static NOINLINE word sample_slowly(word first, word second, word third, word fourth,
				   const struct heap_hook *hook, void *caller)
{
	return call_any(first, second, third, fourth, 0, 0, hook, caller);
}

/* With sampling, nearly every call is only counted, and then tail-calls the original. */
#define SAMPLING_ALLOCATION(name, is_skipped) \
	DIRECT(name) \
	{ \
		if (unlikely(outer_hook || dynamic_module_holds(&known_modules.loader, caller) || \
			     !(is_skipped))) \
			return sample_slowly(first, second, third, fourth, hook, caller); \
		if (likely(!hook->allocator_size)) \
			return hook->original(first, second, third, fourth, 0, 0); \
		return pass_on_as_outer(first, second, third, fourth, hook); \
	}

static ALWAYS_INLINE word product_or_most(word count, word size)
{
	return __builtin_mul_overflow(count, size, &size) ? UINTPTR_MAX : size;
}

SAMPLING_ALLOCATION(sampling_malloc, sampler_skips_allocation(first))
SAMPLING_ALLOCATION(sampling_calloc, sampler_skips_allocation(product_or_most(first, second)))
SAMPLING_ALLOCATION(sampling_realloc, sampler_skips_free(first) && sampler_skips_allocation(second))

static NOINLINE word sampling_free_slowly(word first, word second, word third, word fourth,
					  const struct heap_hook *hook, void *caller)
{
	struct sampled_release release;

	if (!is_inner_call(caller))
		sampler_release(first, caller, &release);
	return PASS_ON();
}

/*
 * This needs no check for inner calls: a free that is seen twice finds no sample the second time.
 */
DIRECT(sampling_free)
{
	if (likely(sampler_skips_free(first)))
		return hook->original(first, second, third, fourth, 0, 0);
	return sampling_free_slowly(first, second, third, fourth, hook, caller);
}

static word argument(const struct entry_point *entry, const word *arguments, char letter,
		     word fallback)
{
	for (size_t i = 0; entry->arguments[i]; i++) {
		if (entry->arguments[i] == letter)
			return arguments[i];
	}
	return fallback;
}

/* Returns the block that a call will free or move. Use it before the call. */
static word old_block(const struct entry_point *entry, const word *arguments)
{
	const word *place = (word *) argument(entry, arguments, 'o', 0);

	return place && entry->event == HEAP_REALLOC ? *place : argument(entry, arguments, 'p', 0);
}

/* Returns whether there is anything to record. */
static bool describe_call(struct heap_call *call, const struct entry_point *entry,
			  const word *arguments, word old, word result)
{
	word count = argument(entry, arguments, 'n', 1), page = getpagesize();
	word words_size = argument(entry, arguments, 'w', 0) * sizeof(word);

	*call = (struct heap_call){ .event = entry->event,
				    .block = result,
				    .size = argument(entry, arguments, 's', words_size),
				    .extra = argument(entry, arguments, 'a', old) };
	if (entry->event == HEAP_CALLOC)
		call->extra = count;
	else if (__builtin_mul_overflow(call->size, count, &call->size))
		call->size = UINTPTR_MAX;
	if (*entry->arguments == 'o') {
		call->error = entry->event == HEAP_POSIX_MEMALIGN ? (int) result : 0;
		call->block = (int) result || !*arguments ? 0 : *(const word *) *arguments;
	}
	switch (entry->variant) {
	case VARIANT_WHOLE_PAGES:
		if (call->size + page > call->size)
			call->size = (call->size + page - 1) & -page;
		/* fall through */
	case VARIANT_PAGE_ALIGNED:
		call->extra = page;
		return true;
	case VARIANT_COPIES_TEXT:
		call->size = call->block ? strlen((const char *) call->block) + 1 : 0;
		return call->block && !old;
	case VARIANT_RESIZES_IN_PLACE:
		call->block = old;
		return result >= call->size;
	case VARIANT_FREES_A_HEAP:
		recording_link_report(OBSTACLE_HEAP_DESTROYED);
		return false;
	default:
		return true;
	}
}

static NOINLINE word call_any(word a, word b, word c, word d, word e, word f,
			      const struct heap_hook *hook, void *caller)
{
	const word arguments[MAX_ARGUMENTS] = { a, b, c, d, e, f };
	const word old_address = old_block(hook->entry, arguments);
	const bool samples = load_relaxed(&is_sampling);
	struct sampled_release old = { 0 };
	struct heap_call call;
	bool has_call;
	word result;

	if (samples && hook->entry->event == HEAP_REALLOC && !is_inner_call(caller))
		sampler_release(old_address, caller, &old);
	result = CALL_ORIGINAL(hook, a, b, c, d, e, f);
	has_call = describe_call(&call, hook->entry, arguments, old_address, result);
	if (old.block && (!has_call || (!call.block && call.size)))
		sampler_take_back(&old, caller);
	if (has_call && !samples)
		record_allocation(call, caller);
	else if (has_call && notice_allocation(caller))
		sampler_record(&call, caller);
	return result;
}

/* Describes the block that the program owns after the call. The block is 0 if there is none. */
static struct heap_call outcome_of(const struct entry_point *entry, const word *arguments, word old,
				   word result)
{
	struct heap_call call = { 0 };

	if (heap_event_frees(entry->event))
		return call;
	if (!describe_call(&call, entry, arguments, old, result) || (!call.block && call.size))
		return (struct heap_call){ .block = entry->event == HEAP_REALLOC ? call.extra : 0 };
	return call;
}

static NOINLINE word call_watched(word a, word b, word c, word d, word e, word f,
				  const struct heap_hook *hook, void *caller)
{
	const word arguments[MAX_ARGUMENTS] = { a, b, c, d, e, f };
	const struct entry_point *entry = hook->entry;
	const word old = old_block(entry, arguments);
	bool is_watched = is_watching() && !is_inner_call(caller);
	struct watched_call call = { .usable_size = hook->usable_size,
				     .is_moving = entry->event == HEAP_REALLOC };
	word result;

	if (call.is_moving || heap_event_frees(entry->event))
		call.old = old;
	if (is_watched)
		watch_before_call(&call);
	result = hook->watched ? hook->watched(a, b, c, d, hook, caller)
			       : call_any(a, b, c, d, e, f, hook, caller);
	if (is_watched) {
		struct heap_call outcome = outcome_of(entry, arguments, old, result);

		watch_after_call(&call, outcome.block, outcome.size ?: call.old_size,
				 entry->event != HEAP_CALLOC &&
					 entry->variant != VARIANT_COPIES_TEXT);
	}
	return result;
}

static NOINLINE word call_slowly(word a, word b, word c, word d, word e, word f,
				 const struct heap_hook *hook, void *caller)
{
	word result;

	if (!hook->usable_size)
		return call_any(a, b, c, d, e, f, hook, caller);
	result = call_watched(a, b, c, d, e, f, hook, caller);
	watch_wipe_stack();
	return result;
}

#define STAND_IN(number) \
	static word stand_in_##number(word a, word b, word c, word d, word e, word f) \
	{ \
		const struct heap_hook *hook = &hooks[number]; \
		void *caller = __builtin_extract_return_addr(__builtin_return_address(0)); \
\
		return after_passing_words(likely(hook->direct) \
						   ? hook->direct(a, b, c, d, hook, caller) \
						   : call_slowly(a, b, c, d, e, f, hook, caller)); \
	}
#define STAND_IN_NAME(number) stand_in_##number,

/* These macros generate the numbers 0 to 511 in octal. */
/* clang-format off */
#define TIMES_8(macro, n) \
	macro(n##0) macro(n##1) macro(n##2) macro(n##3) macro(n##4) macro(n##5) macro(n##6) macro(n##7)
#define TIMES_64(macro, n) \
	TIMES_8(macro, n##0) TIMES_8(macro, n##1) TIMES_8(macro, n##2) TIMES_8(macro, n##3) \
	TIMES_8(macro, n##4) TIMES_8(macro, n##5) TIMES_8(macro, n##6) TIMES_8(macro, n##7)
#define TIMES_512(macro) \
	TIMES_64(macro, 00) TIMES_64(macro, 01) TIMES_64(macro, 02) TIMES_64(macro, 03) \
	TIMES_64(macro, 04) TIMES_64(macro, 05) TIMES_64(macro, 06) TIMES_64(macro, 07)
/* clang-format on */

TIMES_512(STAND_IN)

static any_function *const stand_ins[HOOK_COUNT] = { TIMES_512(STAND_IN_NAME) };

static void choose_direct(struct heap_hook *hook)
{
	static const struct {
		enum heap_event event;
		const char *arguments;
		direct_function *direct, *sampling;
	} usual[] = {
		{ HEAP_MALLOC, "s", direct_malloc, sampling_malloc },
		{ HEAP_OTHER_MALLOC, "s", direct_new, sampling_malloc },
		{ HEAP_CALLOC, "ns", direct_calloc, sampling_calloc },
		{ HEAP_REALLOC, "ps", direct_realloc, sampling_realloc },
		{ HEAP_FREE, "p", direct_free, sampling_free },
		{ HEAP_OTHER_FREE, "p", direct_delete, sampling_free },
	};

	for (size_t i = 0; i < ARRAY_SIZE(usual) && hook->entry->variant == VARIANT_PLAIN; i++) {
		if (usual[i].event == hook->entry->event &&
		    !strcmp(usual[i].arguments, hook->entry->arguments))
			store_relaxed(hook->usable_size ? &hook->watched : &hook->direct,
				      is_sampling ? usual[i].sampling : usual[i].direct);
	}
}

void *heap_hook_for(const struct entry_point *entry, void *original,
		    const struct dynamic_module *allocator, bool calls_itself)
{
	struct heap_hook *hook = hooks;

	while (hook < hooks + hook_count && (hook->original != original || hook->entry != entry))
		hook++;
	if (hook == hooks + HOOK_COUNT)
		return NULL;
	hook_count += hook == hooks + hook_count;
	hook->original = original;
	hook->entry = entry;
	hook->allocator_start = allocator->loaded.start;
	hook->allocator_size = calls_itself ? allocator->loaded.end - allocator->loaded.start : 0;
	hook->usable_size = is_watching() ? watch_allocator(allocator) : NULL;
	choose_direct(hook);
	return stand_ins[hook - hooks];
}

void heap_hooks_sample(uint64_t interval, bool is_late)
{
	if (interval)
		sampler_start(interval, is_late);
	store_release(&is_sampling, interval != 0);
	for (size_t i = 0; i < hook_count; i++)
		choose_direct(&hooks[i]);
}

void heap_hooks_watch_loader(void (*watcher)(void))
{
	loader_watcher = watcher;
}
