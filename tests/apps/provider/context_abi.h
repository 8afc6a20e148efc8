/* lttng-ust's context provider interface, declared apart from the product's declaration of it. */
#ifndef TESTS_CONTEXT_ABI_H
#define TESTS_CONTEXT_ABI_H

#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>
#include <stdint.h>

enum {
	TAG_NONE = 0,
	TAG_S64 = 4,
	TAG_STRING = 11
};

/* What each callback gets as its first argument. */
struct app_context {
	uint32_t struct_size;
	void *field;
	const char *name;
};

struct context_value {
	int tag;
	int64_t number;
};

struct context_provider {
	uint32_t struct_size;
	const char *name;
	size_t (*get_size)(struct app_context *, struct lttng_ust_probe_ctx *, size_t);
	void (*record)(struct app_context *, struct lttng_ust_probe_ctx *,
		       struct lttng_ust_ring_buffer_ctx *, struct lttng_ust_channel_buffer *);
	void (*get_value)(struct app_context *, struct lttng_ust_probe_ctx *,
			  struct context_value *);
	void *unused;
};

void *lttng_ust_context_provider_register(struct context_provider *provider);

#endif
