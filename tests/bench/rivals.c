/* SPDX-License-Identifier: MIT */
/*
 * What one would write without this project, to measure against: a provider that takes a backtrace
 * and prints it. $app.rival:yardstick uses libunwind's unw_backtrace, :glibc uses glibc's backtrace
 * and :fp follows frame pointers. It is not safe in signal handlers. :constant records a number and
 * does nothing else, which shows what LTTng itself takes for a context. :recheck also sees that
 * each return address is where it last was, which is the least that a true stack takes.
 */
#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <stdbool.h>

#include "common/base/compiler.h"
#include "common/format/stack_text.h"
#include "provider/lttng_abi.h"

#define RIVAL "$app.rival"

static const char constant[1 + sizeof(uint64_t)] = { UST_TAG_U64 };
static int (*glibc_backtrace)(void **, int);
static THREAD_LOCAL char value[STACK_DEFAULT_DEPTH * sizeof(" 0xffffffffffffffff")];
static THREAD_LOCAL size_t value_size;

/* lttng-ust keeps no frame pointers, so the benchmark says where its own chain starts. */
THREAD_LOCAL void **rival_frame;

static int follow_frame_pointers(void **addresses)
{
	int count = 0;

	for (void **frame = rival_frame; frame && count < STACK_DEFAULT_DEPTH;) {
		void **caller = frame[0];

		addresses[count++] = frame[1];
		frame = caller > frame && caller < frame + 4096 ? caller : NULL;
	}
	return count;
}

static THREAD_LOCAL struct {
	const uintptr_t *slots[STACK_DEFAULT_DEPTH];
	uintptr_t addresses[STACK_DEFAULT_DEPTH];
	int count;
} last;

static NOINLINE void note_return_addresses(void)
{
	unw_context_t context;
	unw_cursor_t cursor;
	unw_save_loc_t saved;

	unw_getcontext(&context);
	unw_init_local(&cursor, &context);
	/* This function's own is soon overwritten. */
	unw_step(&cursor);
	for (last.count = 0; last.count < STACK_DEFAULT_DEPTH && unw_step(&cursor) > 0;
	     last.count++) {
		unw_get_save_loc(&cursor, UNW_REG_IP, &saved);
		last.slots[last.count] = (const uintptr_t *) saved.u.addr;
		last.addresses[last.count] = *last.slots[last.count];
	}
}

static ALWAYS_INLINE void recheck_last_stack(void)
{
	uintptr_t change = !last.count;

#pragma GCC unroll 4
	for (int i = 0; i < last.count; i++)
		change |= *last.slots[i] ^ last.addresses[i];
	if (unlikely(change))
		note_return_addresses();
}

static bool records_constant(const struct ust_field *field)
{
	return field->name[sizeof(RIVAL)] == 'c' || field->name[sizeof(RIVAL)] == 'r';
}

static size_t get_size(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		       size_t offset)
{
	char way = field->name[sizeof(RIVAL)], *out = value;
	void *addresses[STACK_DEFAULT_DEPTH];
	int count;

	if (way == 'r')
		recheck_last_stack();
	if (records_constant(field))
		return sizeof(constant);
	if (way == 'y')
		count = unw_backtrace(addresses, STACK_DEFAULT_DEPTH);
	else if (way == 'g')
		count = glibc_backtrace(addresses, STACK_DEFAULT_DEPTH);
	else
		count = follow_frame_pointers(addresses);
	for (int i = 0; i < count; i++) {
		uintptr_t address = (uintptr_t) addresses[i];

		*out++ = '0';
		*out++ = 'x';
		for (int digit = (63 - __builtin_clzl(address | 1)) / 4; digit >= 0; digit--)
			*out++ = "0123456789abcdef"[(address >> (4 * digit)) & 15];
		*out++ = ' ';
	}
	out -= count > 0;
	*out++ = '\0';
	value_size = out - value;
	return 1 + value_size;
}

static void record(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		   struct lttng_ust_ring_buffer_ctx *buffer,
		   struct lttng_ust_channel_buffer *channel)
{
	const char tag = UST_TAG_STRING;

	if (records_constant(field)) {
		channel->ops->event_write(buffer, constant, sizeof(constant), 1);
		return;
	}
	channel->ops->event_write(buffer, &tag, 1, 1);
	channel->ops->event_write(buffer, value, value_size, 1);
}

static void get_value(const struct ust_field *field, struct lttng_ust_probe_ctx *probe,
		      struct ust_value *ret)
{
	ret->tag = UST_TAG_NONE;
}

__attribute__((constructor)) static void load(void)
{
	static const struct ust_provider provider = { sizeof(provider), RIVAL,	   get_size,
						      record,		get_value, NULL };
	void *first[1];

	/* Plain "backtrace" would be libunwind's. The first call loads libgcc. */
	glibc_backtrace = dlsym(dlopen("libc.so.6", RTLD_NOW), "backtrace");
	glibc_backtrace(first, 1);
	lttng_ust_context_provider_register(&provider);
}
