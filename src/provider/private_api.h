/* SPDX-License-Identifier: MIT */
/*
 * The provider's private interface to the recorder and the preload library. The recorder is not
 * linked with the provider, so it looks this table up by its symbol name. All the functions are
 * async-signal-safe.
 */
#ifndef PROVIDER_PRIVATE_API_H
#define PROVIDER_PRIVATE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/format/process_events.h"
#include "common/system/system.h"

/*
 * A program may be linked with another release of the provider. So whenever the table changes, its
 * symbol must get a new name.
 */
#define PROVIDER_SERVICES lttng_ust_callstack_private_services_3

struct provider_services {
	/*
	 * Emits the process event and the events of the permanent modules. Returns whether any
	 * session records them.
	 *
	 * If is_new is true, the process gets a new instance id, as after a fork. If it is false,
	 * stack ids are defined again when they are next used. is_for_good means that no other
	 * session will start later, so the provider need not repeat these events for each new
	 * channel.
	 */
	bool (*announce)(bool is_new, bool is_for_good);
	/* Sets is_late in later process events: the session began after the process. */
	void (*begin_late)(void);
	/*
	 * Like announce, for a forked child that lttng-ust still treats as its parent. The event
	 * shows readers that two processes are traced under one pid.
	 */
	void (*announce_stranded)(void);
	/* Emits the end event. If an exec then fails, call announce to cancel that event. */
	void (*end)(enum process_ending ending);
	/*
	 * Call this in a child that was forked without running the atfork handlers. A second call
	 * does no harm.
	 */
	void (*forked)(void);
	/*
	 * Calls visit for each of the provider's mappings that may hold values copied from the
	 * program's stacks and registers. The reachability scan excludes these mappings.
	 */
	void (*visit_memory)(void (*visit)(uintptr_t start, size_t size));
	/*
	 * Installs two callbacks. on_begin runs before each event that gets a stack, and may emit
	 * events itself. on_write runs if LTTng has reserved space for that event.
	 */
	void (*watch_events)(void (*on_begin)(void), void (*on_write)(void));
	/* Makes the provider map all further memory through source. */
	void (*use_pages)(const struct page_source *source);
	/* Installs a callback that lttng_ust_callstack_code_changed calls. */
	void (*watch_code)(void (*watcher)(void));
	/* Maps the memory that the calling thread's first event would otherwise map. */
	void (*prepare_thread)(void);
};

extern const struct provider_services PROVIDER_SERVICES;

/* The callbacks that watch_events installed. Once they are set, they never become NULL again. */
extern HIDDEN void (*provider_event_watcher)(void), (*provider_write_watcher)(void);

#endif
