#define LTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
/* Stacks start at the hook's caller, or at the signal's frame. */
#define LTTNG_UST_TP_IP_PARAM ip

#include "inproc/process/time/time_events.h"
