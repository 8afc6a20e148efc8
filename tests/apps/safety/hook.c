#include "hook.h"

#include "provider/common.h"
#include "provider/context_abi.h"

static void call_hook(const struct app_context *context, enum hook_phase phase, char *stack)
{
	if (context->name[sizeof("$app.hook:") - 1] == 'b')
		hook_before(phase, stack);
	else
		hook_after(phase, stack);
}

static size_t get_size(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		       size_t offset)
{
	call_hook(context, HOOK_SIZE, __builtin_dwarf_cfa());
	return 1;
}

static void record(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		   struct lttng_ust_ring_buffer_ctx *slot, struct lttng_ust_channel_buffer *channel)
{
	const char tag = TAG_NONE;

	channel->ops->event_write(slot, &tag, 1, 1);
	call_hook(context, HOOK_RECORD, __builtin_dwarf_cfa());
}

static void get_value(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		      struct context_value *value)
{
	*value = (struct context_value){ TAG_S64, 1 };
	call_hook(context, HOOK_FILTER, __builtin_dwarf_cfa());
}

__attribute__((constructor)) static void register_hook(void)
{
	static struct context_provider provider = { sizeof(provider), "$app.hook", get_size,
						    record,	      get_value,   NULL };

	REQUIRE(lttng_ust_context_provider_register(&provider));
}
