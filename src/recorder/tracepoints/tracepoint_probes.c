/* SPDX-License-Identifier: MIT */
#define LTTNG_UST_TRACEPOINT_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
/* Stacks start at the hook's caller, or at the signal's frame. */
#define LTTNG_UST_TP_IP_PARAM ip

#include "recorder/tracepoints/tracepoint_probes.h"

#include <lttng/ust-events.h>
#include <string.h>

#include "common/format/tracer_library.h"
#include "recorder/rebind/dynamic_module.h"

void (*after_probes)(void);

/* Its address is the registration handle of a provider that we did not register. */
static char not_registered;

static void look_for_wrapper(struct dynamic_module *module, void *ret_is_found)
{
	*(bool *) ret_is_found |= !strcmp(dynamic_name(module), LIBC_WRAPPER);
}

/* LTTng's libc wrapper has probes with the same names. With both, each event would appear twice. */
static struct lttng_ust_registered_probe *register_once(const struct lttng_ust_probe_desc *provider)
{
	bool has_wrapper = false;

	if (!strcmp(provider->provider_name, "lttng_ust_libc"))
		dynamic_modules_visit(look_for_wrapper, &has_wrapper);
	return has_wrapper ? (void *) &not_registered : lttng_ust_probe_register(provider);
}

static void unregister_once(struct lttng_ust_registered_probe *registered)
{
	if (registered != (void *) &not_registered)
		lttng_ust_probe_unregister(registered);
}

#define lttng_ust_probe_register register_once
#define lttng_ust_probe_unregister unregister_once

#include "recorder/tracepoints/allocator_events.h"
#include "recorder/tracepoints/fd_events.h"
#include "recorder/tracepoints/libc_events.h"
#include "recorder/tracepoints/mapping_events.h"
#include "recorder/tracepoints/name_events.h"
#include "recorder/tracepoints/sample_events.h"
#include "recorder/tracepoints/scan_events.h"
#include "recorder/tracepoints/supplement_events.h"
#include "recorder/tracepoints/thread_events.h"
#include "recorder/tracepoints/time_events.h"

/* This runs after the constructors that the tracepoint headers above have defined. */
__attribute__((constructor)) static void call_after_probes(void)
{
	if (after_probes)
		after_probes();
}
