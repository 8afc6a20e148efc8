#include "inproc/provider/private_api.h"

#include "inproc/provider/thread_state.h"

EXPORT void lttng_ust_callstack_private_forked(void)
{
	threads_after_fork_in_child();
}
