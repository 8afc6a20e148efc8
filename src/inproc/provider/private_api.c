#include "inproc/provider/private_api.h"

#include "inproc/arch/arch.h"
#include "inproc/provider/thread_state.h"

EXPORT uint64_t lttng_ust_callstack_private_id(uintptr_t ip, const struct context_options *options)
{
	ARCH_FRAME_HERE(start);
	const struct context_options as_id = { CONTEXT_FORM_ID, options->unwinder, options->depth };
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);
	uint64_t id;

	if (unlikely(!workspace))
		return 0;
	stack_lookup_find(&workspace->lookup, &(struct shape_query){ start, ip, options }, &as_id,
			  false);
	id = workspace->lookup.id;
	workspace_release(workspace);
	return id;
}

EXPORT void lttng_ust_callstack_private_forked(void)
{
	threads_after_fork_in_child();
}
