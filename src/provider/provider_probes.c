/* SPDX-License-Identifier: MIT */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TP_IP_PARAM ip

#include "provider/heap_events.h"
#include "provider/module_events.h"
#include "provider/module_tracepoints.h"

/* This runs after the constructors that the headers above define, which register the probes. */
__attribute__((constructor)) static void after_probes(void)
{
	module_events_start();
}

/* This runs before the destructors that unregister the probes. */
__attribute__((destructor)) static void before_probes_go(void)
{
	module_events_stop();
}
