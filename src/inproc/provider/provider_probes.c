#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TP_IP_PARAM ip

#include "inproc/provider/heap_events.h"
#include "inproc/provider/module_tracepoints.h"
