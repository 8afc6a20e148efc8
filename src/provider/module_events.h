/* SPDX-License-Identifier: MIT */
/*
 * Tells the trace which modules the stacks' addresses are in. LTTng's own way to learn of a dlopen
 * changes how libraries are found, whereas we meet each module anyway when we walk through it.
 */
#ifndef PROVIDER_MODULE_EVENTS_H
#define PROVIDER_MODULE_EVENTS_H

#include "common/format/process_events.h"
#include "provider/lttng_abi.h"
#include "stack/capture/ids.h"
#include "stack/capture/told_modules.h"

/* Our module events come back to us if their channel has the context. Their ip is this one's
 * address. */
extern const char module_event_ip;

/* Call it as soon as the probes are registered. */
void module_events_start(void);

/* Call it at exit. Tells of the process's end, unless the preload library will. */
void module_events_stop(void);

/* These four are described in private_api.h. */
bool module_events_announce(bool is_new, bool is_for_good);
void module_events_announce_stranded(void);
void module_events_begin_late(void);
void module_events_end(enum process_ending ending);

/* Describes the process and its permanent modules, once for a field. False if it should be retried.
 */
bool module_events_introduce(const struct ust_field *field, struct scratch *path_buffer);

/* Describes the stack's other modules, unless that was done this second. */
void module_events_describe(const struct stack *stack, struct scratch *path_buffer);

extern HIDDEN unsigned module_events_introductions;

/* A module is described once in each period. */
static ALWAYS_INLINE uint64_t module_events_period(uint32_t second)
{
	return ((uint64_t) load_relaxed(&module_events_introductions) << 32 | second) * HASH_KEY_2;
}

/* The rest of module_events_are_sent. */
bool module_events_were_told(const struct walk *walk, uint64_t period, uint64_t *last_told);

/*
 * True only if module_events_describe has nothing to say of any stack within this walk. The caller
 * keeps *last_told for it, from one walk to the next. With no second, it reads the clock if need
 * be.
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
