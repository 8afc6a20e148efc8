#include "inproc/provider/private_api.h"

#include "inproc/provider/thread_state.h"

EXPORT void lttng_ust_callstack_private_forked(void)
{
	threads_after_fork_in_child();
}

EXPORT void lttng_ust_callstack_private_visit_memory(void (*visit)(uintptr_t start, size_t size))
{
	threads_visit_memory(visit);
}
