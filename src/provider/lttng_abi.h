/* SPDX-License-Identifier: MIT */
/*
 * The interface of lttng-ust's context providers, which its packages do not install. It is the same
 * from 2.13 to 2.15, all of which have the soname below.
 */
#ifndef PROVIDER_LTTNG_ABI_H
#define PROVIDER_LTTNG_ABI_H

#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>
#include <stdint.h>

#define UST_SONAME_STEM "liblttng-ust.so."
#define UST_KNOWN_ABI "1"

/* The byte that precedes a value in the trace. */
enum ust_tag {
	UST_TAG_NONE = 0,
	UST_TAG_S64 = 4,
	UST_TAG_U64 = 8,
	UST_TAG_STRING = 11,
};

/* Dynamic contexts add no alignment, so where the ring buffer aligns fields only bytes are safe. */
#ifdef LTTNG_UST_RING_BUFFER_NATURAL_ALIGN
enum {
	UST_INTEGERS_ARE_SAFE = 0
};
#else
enum {
	UST_INTEGERS_ARE_SAFE = 1
};
#endif

struct ust_value {
	enum ust_tag tag;
	union {
		uint64_t number;
		const char *string;
	};
};

/* One context of one channel, or of one session's filters. Never freed, though its name is. */
struct ust_field {
	uint32_t struct_size;
	void *description;
	const char *name;
};

/*
 * For each event and channel, get_size runs before space is reserved. record runs only if that
 * succeeds, and must write exactly the size that was promised. get_value serves filters and
 * captures.
 */
struct ust_provider {
	uint32_t struct_size;
	const char *name;
	size_t (*get_size)(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
			   size_t offset);
	void (*record)(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		       struct lttng_ust_ring_buffer_ctx *buffer,
		       struct lttng_ust_channel_buffer *channel);
	void (*get_value)(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
			  struct ust_value *ret);
	void *unused;
};

/* Weak, so that a lttng-ust without it gets a message rather than stopping the program. */
void *lttng_ust_context_provider_register(const struct ust_provider *provider)
	__attribute__((weak, visibility("default")));

#endif
