/* SPDX-License-Identifier: MIT */
/*
 * What the provider offers to our libraries of hooks. The recorder does not link the provider, and
 * finds this table by its name. All of its functions are async-signal-safe.
 */
#ifndef PROVIDER_PRIVATE_API_H
#define PROVIDER_PRIVATE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/format/process_events.h"
#include "common/system/system.h"

/* A program may link the provider of another release, so a changed table gets a new name. */
#define PROVIDER_SERVICES lttng_ust_callstack_private_services_2

struct provider_services {
	/*
	 * Describes the process and its permanent modules. is_new makes it another instance;
	 * otherwise its stacks are defined again too. is_for_good says that no session will come
	 * that has not heard this. Returns whether any session listens.
	 */
	bool (*announce)(bool is_new, bool is_for_good);
	/* For a session that has come after the start of the process. */
	void (*begin_late)(void);
	/* For a child that lttng-ust takes for its parent. Readers learn that two share a pid. */
	void (*announce_stranded)(void);
	/* An exec that then fails is taken back by announcing the process again. */
	void (*end)(enum process_ending ending);
	/* For a child that was made without atfork handlers. A second call does no harm. */
	void (*forked)(void);
	/* The mappings in which words from the program's stacks and registers may remain. */
	void (*visit_memory)(void (*visit)(uintptr_t start, size_t size));
	/* The first is called before each event that gets a stack, and may fire tracepoints. The
	 * second is called if LTTng has found room for that event. */
	void (*watch_events)(void (*on_begin)(void), void (*on_write)(void));
	/* Its memory comes from there from now on. */
	void (*use_pages)(const struct page_source *source);
	/* The function is called for lttng_ust_callstack_code_changed. */
	void (*watch_code)(void (*watcher)(void));
};

extern const struct provider_services PROVIDER_SERVICES;

/* For the provider itself. Once they are set, they are never NULL again. */
extern HIDDEN void (*provider_event_watcher)(void), (*provider_write_watcher)(void);

#endif
