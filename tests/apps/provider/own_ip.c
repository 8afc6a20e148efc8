/* A tracepoint that tells LTTng where it was fired, as a logging function's would. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TP_IP_PARAM number
#include "common.h"
#include "mark.h"

FRAME static void log_for_caller(void)
{
	MARK("caller", (long) __builtin_return_address(0));
}

FRAME static void work(void)
{
	log_for_caller();
	MARK("nowhere", 0);
	MARK("junk", 0x1234);
	MARK("entry", (long) work);
}

int main(void)
{
	work();
	return 0;
}
