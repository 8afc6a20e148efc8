/* Preloaded into record, it leaves our context out of the session. What remains is the floor. */
#include <dlfcn.h>
#include <lttng/lttng.h>

int lttng_add_context(struct lttng_handle *handle, struct lttng_event_context *context,
		      const char *event, const char *channel)
{
	__typeof__(lttng_add_context) *next = dlsym(RTLD_NEXT, "lttng_add_context");

	return context->ctx == LTTNG_EVENT_CONTEXT_APP_CONTEXT
		       ? 0
		       : next(handle, context, event, channel);
}
