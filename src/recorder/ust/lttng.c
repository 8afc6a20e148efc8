/* SPDX-License-Identifier: MIT */
#include "recorder/ust/lttng.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include "common/base/hash.h"
#include "common/format/tracer_library.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng_descriptors.h"
#include "recorder/ust/lttng_environment.h"
#include "recorder/ust/lttng_fork.h"
#include "recorder/ust/lttng_name.h"
#include "recorder/ust/lttng_stall.h"
#include "recorder/ust/lttng_threads.h"
#include "stack/modules/loaded_module.h"

#define FD_WRAPPER "liblttng-ust-fd.so.1"
#define TEXT_OF(name) #name
#define NAME_OF(symbol) TEXT_OF(symbol)

struct lttng_functions lttng;
THREAD_LOCAL bool has_written_event;
void (*lttng_own_event_watcher)(void), (*lttng_own_write_watcher)(void);

static enum {
	NOT_STARTED,
	STARTING_BY_US,
	STARTING_BY_LOADER, /* the program has loaded lttng-ust with dlopen */
	STARTED,
} phase;

static struct advance_note sudden_end;
static uint32_t announced_part;

/*
 * A process that dies in the middle of an event can lose the events before it too, and LTTng does
 * not report that. So we count the events. Unless the process ends cleanly, record compares the
 * count with the trace.
 */
static void count_own_event(struct shared_state *state)
{
	const unsigned counter = hash_pair((uintptr_t) &has_written_event, recording_link.pid) %
				 RECORDING_EVENT_COUNTERS;

	recording_link_foresee(&sudden_end, OBSTACLE_SUDDEN_END);
	__atomic_fetch_add(&state->own_events[counter].count, 1, __ATOMIC_RELAXED);
}

static void watch_event(void)
{
	struct shared_state *state = recording_link_state();
	uint32_t part;

	has_written_event = true;
	if (!state)
		return;
	if (unlikely(!load_relaxed(&state->has_ordinary_events)))
		store_relaxed(&state->has_ordinary_events, true);
	/*
	 * Emit the process and its modules again in each new part, since older parts get deleted.
	 */
	part = load_relaxed(&state->restatement);
	if (unlikely(part != load_relaxed(&announced_part)) &&
	    __atomic_exchange_n(&announced_part, part, __ATOMIC_RELAXED) != part)
		lttng.provider->announce(false, false);
	if (own_events_inside)
		return;
	write_gate_notice_fork(false);
	if (lttng_own_event_watcher)
		lttng_own_event_watcher();
	lttng_stall_begin_event();
	if (unlikely(lttng_child_state == CHILD_IS_STRANDED))
		recording_link_report(OBSTACLE_FORK_UNSEEN);
	else if (unlikely(lttng_child_state == CHILD_IS_IN_HANDLERS))
		recording_link_report(OBSTACLE_FORK_HANDLER);
	count_own_event(state);
}

static void watch_write(void)
{
	lttng_stall_end_event();
	if (lttng_own_write_watcher)
		lttng_own_write_watcher();
}

void lttng_prepare_thread(void)
{
	if (!load_acquire(&lttng.provider))
		return;
	if (lttng.init_thread)
		lttng.init_thread();
	if (lttng.register_thread)
		lttng.register_thread();
	lttng.provider->prepare_thread();
}

/* Custom allocators report their blocks through the provider's tracepoints. */
static bool is_wanted(void)
{
	const struct shared_state *state = recording_link_state();

	if (output_fires_tracepoints || recording_link.is_late || recording_link.is_attached)
		return true;
	return state && (state->wants_tracepoints ||
			 (state->wants_heap && known_modules.provider.loaded.end));
}

/* dlopen finds a loaded provider by its soname. Otherwise it looks in our library's directory. */
static const struct provider_services *load_provider(void)
{
	void *library = dlopen(PROVIDER_SONAME, RTLD_NOW);

	return library ? dlsym(library, NAME_OF(PROVIDER_SERVICES)) : NULL;
}

static void find_functions(void)
{
	const struct provider_services *provider = load_provider();
	void *library = dlopen(dynamic_name(&known_modules.ust), RTLD_NOW | RTLD_NOLOAD);
	void *wrapper = dlopen(FD_WRAPPER, RTLD_NOW);

	known_modules_find();
	if (!provider || !library)
		return;
	lttng.before_fork = dlsym(library, "lttng_ust_before_fork");
	lttng.after_fork_parent = dlsym(library, "lttng_ust_after_fork_parent");
	lttng.after_fork_child = dlsym(library, "lttng_ust_after_fork_child");
	lttng.after_unshare = dlsym(library, "lttng_ust_after_unshare");
	lttng.init_thread = dlsym(library, "lttng_ust_init_thread");
	lttng.register_thread = dlsym(library, "lttng_ust_urcu_register_thread");
	lttng.close = wrapper ? dlsym(wrapper, "close") : NULL;
	lttng_fork_find_others();
	store_release(&lttng.provider, provider);
	provider->watch_events(watch_event, watch_write);
	provider->use_pages(page_source);
	if (!output_fires_tracepoints)
		provider->watch_code(output_forget_code);
}

static void finish_start(void)
{
	phase = STARTING_BY_US;
	find_functions();
	lttng_environment_restore();
	lttng_name_restore();
	/*
	 * Clear the error from lttng-ust's failed dlsym calls. The second call frees the message.
	 */
	dlerror();
	dlerror();
	phase = STARTED;
}

struct wrapper_list {
	const char *paths[16];
	size_t count;
};

static void note_if_wrapper(struct dynamic_module *module, void *data)
{
	struct wrapper_list *list = data;

	if (tracer_library_of(module->loaded.path) == TRACER_WRAPPER &&
	    !is_hook_library(module->loaded.path) && list->count < ARRAY_SIZE(list->paths))
		list->paths[list->count++] = module->loaded.path;
}

/* The loader runs the constructors of preloaded libraries last, but dlopen runs them at once. */
static void start_wrappers(void)
{
	struct wrapper_list list = { .count = 0 };

	dynamic_modules_visit(note_if_wrapper, &list);
	for (size_t i = 0; i < list.count; i++)
		dlopen(list.paths[i], RTLD_LAZY | RTLD_NOLOAD);
}

void lttng_start(void)
{
	const bool is_program_start = !recording_link.is_late && !recording_link.is_attached;
	const struct shared_state *state = recording_link.state;
	const bool is_ours = output_fires_tracepoints || (state && state->preloads_lttng);
	struct descriptor_reserve reserve = { .end = 0 };

	known_modules_find();
	if (phase != NOT_STARTED || !known_modules.ust.loaded.end || !is_wanted())
		return;
	phase = STARTING_BY_US;
	if (is_program_start || output_fires_tracepoints)
		lttng_environment_override();
	if (is_program_start) {
		lttng_name_override();
		lttng_descriptors_reserve(&reserve);
	}
	load_provider();
	start_wrappers();
	/*
	 * lttng-ust cancels its threads at exit, and libc aborts if it cannot load libgcc_s then.
	 */
	if (is_ours)
		dlopen(LIBGCC_S_SO, RTLD_LAZY);
	finish_start();
	lttng_descriptors_release(&reserve);
	if (is_program_start)
		lttng_threads_note_start(is_ours);
}

/*
 * The next library to start after lttng-ust depends on it and may have tracepoints, so the provider
 * is loaded at that point.
 */
void lttng_notice_library(const void *address)
{
	struct loaded_module module;

	if (phase == STARTING_BY_LOADER) {
		finish_start();
		lttng_check_session();
	} else if (phase == NOT_STARTED && recording_link.is_under_record &&
		   !recording_link.is_attached && module_find((uintptr_t) address, &module) &&
		   tracer_library_of(module.path) == TRACER_CORE) {
		known_modules_find();
		if (!is_wanted())
			return;
		phase = STARTING_BY_LOADER;
		lttng_environment_override();
		lttng_name_override();
	}
}

void lttng_check_session(void)
{
	if (phase == STARTED && !output_fires_tracepoints &&
	    !(lttng.provider && lttng.provider->announce(false, false)))
		recording_link_report(OBSTACLE_TRACEPOINTS_UNHEARD);
}

/*
 * A program that is built for gprof defines __gmon_start__ itself, so we miss the libraries that it
 * loads.
 */
static void look_for_missed_start(void)
{
	const struct shared_state *state = recording_link_state();

	if (phase != NOT_STARTED || !state || !state->wants_tracepoints)
		return;
	known_modules_find();
	if (known_modules.ust.loaded.end)
		recording_link_report(OBSTACLE_TRACEPOINTS_UNHEARD);
}

void lttng_end(bool has_shut_down)
{
	if (has_shut_down)
		look_for_missed_start();
	if (sudden_end.owner && (has_shut_down || lttng_threads_are_the_only_others()))
		recording_link_retract(&sudden_end);
}
