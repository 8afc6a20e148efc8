/* SPDX-License-Identifier: MIT */
/*
 * Our copy of lttng-ust's ABI for context providers, whose header lttng-ust's packages do not
 * install. The ABI is the same from 2.13 to 2.15, all of which have the soname below.
 */
#ifndef PROVIDER_LTTNG_ABI_H
#define PROVIDER_LTTNG_ABI_H

#include <lttng/ust-events.h>
#include <lttng/ust-ringbuffer-context.h>
#include <stdint.h>

#define UST_SONAME_STEM "liblttng-ust.so."
#define UST_KNOWN_ABI "1"

/*
 * A context's value is a variant. This tag byte precedes the value in the trace, and gives its
 * type.
 */
enum ust_tag {
	UST_TAG_NONE = 0,
	UST_TAG_S64 = 4,
	UST_TAG_U64 = 8,
	UST_TAG_STRING = 11,
};

/*
 * lttng-ust adds no alignment padding for an application context. Where the ring buffer aligns its
 * fields, a provider can therefore only write bytes safely, and we write ids as strings.
 */
#ifdef LTTNG_UST_RING_BUFFER_NATURAL_ALIGN
enum {
	UST_INTEGERS_ARE_SAFE = 0
};
#else
enum {
	UST_INTEGERS_ARE_SAFE = 1
};
#endif

/* The result of get_value. */
struct ust_value {
	enum ust_tag tag;
	union {
		uint64_t number;
		const char *string;
	};
};

/*
 * Describes one context of one channel, or of one session's filters. lttng-ust never frees this
 * structure, so its address is a unique key. It does free the name.
 */
struct ust_field {
	uint32_t struct_size;
	void *description;
	const char *name;
};

/*
 * For each event and channel, lttng-ust calls get_size before it reserves space in the ring buffer.
 * It calls record only if the reservation succeeds, and record must write exactly as many bytes as
 * get_size returned. It calls get_value for filters and for triggers' captures.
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

/*
 * This is weak so that, if lttng-ust lacks the function, the program still starts and we can print
 * a message.
 */
void *lttng_ust_context_provider_register(const struct ust_provider *provider)
	__attribute__((weak, visibility("default")));

#endif
