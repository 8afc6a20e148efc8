/* Stands for an interposer. Each event's label is the id that it was given for the same stack. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TP_IP_PARAM number
#include "inproc/provider/private_api.h"
#include "mark.h"
#include "provider/common.h"

static const struct context_options options = { .depth = DEPTH };

void ask(void)
{
	uintptr_t ip = (uintptr_t) __builtin_return_address(0);
	char label[32];

	snprintf(label, sizeof(label), "%lu", lttng_ust_callstack_private_id(ip, &options));
	MARK(label, (long) ip);
}

void tell_of_fork(void)
{
	lttng_ust_callstack_private_forked();
}
