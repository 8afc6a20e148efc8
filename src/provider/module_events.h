/* SPDX-License-Identifier: MIT */
/*
 * Emits the process, module and end events. A reader needs them to map a stack's addresses to
 * files. (A module is a loaded ELF file: see stack/modules/loaded_module.h.)
 *
 * LTTng can trace dlopen itself, but its wrapper changes how libraries are searched for. We need no
 * wrapper, because the walker finds each module anyway when a stack passes through it.
 */
#ifndef PROVIDER_MODULE_EVENTS_H
#define PROVIDER_MODULE_EVENTS_H

#include "common/format/process_events.h"
#include "provider/lttng_abi.h"
#include "stack/capture/ids.h"
#include "stack/capture/told_modules.h"

/*
 * If the channel of these events has our context, emitting one calls the provider recursively. The
 * events pass this variable's address as their ip, so that the callbacks can recognise them and
 * record no stack.
 */
extern const char module_event_ip;

/*
 * Call this as soon as the probes are registered. It checks whether a session is tracing the
 * process from its start, for the is_late field.
 */
void module_events_start(void);

/* Call this at exit. It emits the end event, unless the preload library will do so. */
void module_events_stop(void);

/* These four are described in private_api.h. */
bool module_events_announce(bool is_new, bool is_for_good);
void module_events_announce_stranded(void);
void module_events_begin_late(void);
void module_events_end(enum process_ending ending);

/*
 * Emits the process event and the events of the permanent modules, once for each field. Returns
 * false if no session records those events yet, in which case the caller should retry later.
 */
bool module_events_introduce(const struct ust_field *field, struct scratch *path_buffer);

/* Emits an event for each unloadable module in the stack, at most once in each period. */
void module_events_describe(const struct stack *stack, struct scratch *path_buffer);

/* Counts the announcements and introductions of the process. */
extern HIDDEN unsigned module_events_introductions;

/*
 * Returns a number that identifies the current period. A new period begins each second, and
 * whenever the process is described again.
 */
static ALWAYS_INLINE uint64_t module_events_period(uint32_t second)
{
	return ((uint64_t) load_relaxed(&module_events_introductions) << 32 | second) * HASH_KEY_2;
}

/* The slow path of module_events_are_sent. */
bool module_events_were_told(const struct walk *walk, uint64_t period, uint64_t *last_told);

/*
 * Returns true only if module_events_describe would emit nothing for any stack taken from this
 * walk. *last_told caches the result, so the caller must preserve it between walks. second points
 * to the result of current_second, or is NULL to have the clock read only when it is needed.
 */
static ALWAYS_INLINE bool module_events_are_sent(const struct walk *walk, const uint32_t *second,
						 uint64_t *last_told)
{
	uint64_t period;

	if (!walk_has_transient_code(walk))
		return true;
	period = module_events_period(second ? *second : current_second());
	return likely(told_modules_are_as_last(walk, period, *last_told)) ||
	       module_events_were_told(walk, period, last_told);
}

#endif
