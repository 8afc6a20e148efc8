#define LTTNG_UST_TRACEPOINT_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
/* Stacks start at the wrapped function's caller. */
#define LTTNG_UST_TP_IP_PARAM ip

#include "wrapper/heap_events.h"
#include "wrapper/mapping_events.h"
