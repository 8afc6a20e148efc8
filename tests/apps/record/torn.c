/* Fires as many whole events as its argument says, and crashes in the middle of one more. */
#include <stdlib.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "record/torn.h"

int main(int argc, char **argv)
{
	for (long left = strtol(argv[argc - 1], NULL, 10); left > 0; left--)
		lttng_ust_tracepoint(torn, copy, "complete");
	lttng_ust_tracepoint(torn, copy, (const char *) 8);
	return 0;
}
