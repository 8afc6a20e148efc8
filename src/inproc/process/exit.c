/* The ways in which a process ends by itself. */
#include <stdlib.h>
#include <unistd.h>

#include "inproc/process/process_hooks.h"
#include "inproc/process/write_gate.h"
#include "inproc/provider/announce_api.h"

HOOKED(_exit);

void process_end(void)
{
	if (!is_own_process())
		return;
	write_gate_close(GATE_SHUT);
	lttng_ust_callstack_private_end(ENDING_EXIT);
}

static void end_on_exit(int status, void *unused)
{
	(void) status, (void) unused;
	process_end();
}

/* The first handler to be added is the last to run, after the destructors of every library. */
void exit_prepare(void)
{
	on_exit(end_on_exit, NULL);
	at_quick_exit(process_end);
}

static void hook__exit(int status)
{
	process_end();
	real__exit(status);
}

const struct hook exit_hooks[] = {
	HOOK(_exit),
	{ .name = "_Exit", .replacement = hook__exit },
	{ 0 },
};
