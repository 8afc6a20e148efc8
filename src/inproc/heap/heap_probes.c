#define LTTNG_UST_TRACEPOINT_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
/* Stacks start at the allocator's caller. */
#define LTTNG_UST_TP_IP_PARAM ip

#include "inproc/heap/libc_events.h"
#include "inproc/heap/sample_events.h"
#include "inproc/interpose/mapping_events.h"
#include "inproc/interpose/supplement_events.h"
#include "inproc/process/name_events.h"
#include "inproc/process/thread_events.h"
#include "inproc/scan/scan_events.h"
