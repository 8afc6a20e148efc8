/*
 * A second provider, which puts libgcc's view of the stack in the same event as ours.
 *
 *   $app.oracle:places  "ADDRESS=PATH=OFFSET" for each frame, "<signal>", and "?" if libgcc gave up
 *   $app.oracle:digest  a digest of what the user form should be: cheaper, for millions of events
 *
 * It keeps no state, and walks once to size and once to write, so that it is safe wherever libgcc
 * is. From glibc 2.35 on, that includes signal handlers.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

#include "context_abi.h"
#include "digest.h"

enum {
	MAX_FRAMES = 1100
}; /* a little beyond the product's greatest depth */

struct walk {
	uintptr_t first_address;
	bool with_places;
	bool in_profile_hook;
	bool complete;
	uintptr_t pending; /* only the next frame tells whether this one is a signal trampoline */
	unsigned frames;
	size_t length;
	uint64_t digest;
	struct lttng_ust_ring_buffer_ctx *slot; /* NULL if nothing is to be written */
	struct lttng_ust_channel_buffer *channel;
};

static char program_path[PATH_MAX];
static uintptr_t vdso;

static void put(struct walk *walk, const char *text, size_t length)
{
	walk->length += length;
	if (!walk->with_places)
		walk->digest = digest_add(walk->digest, text, length);
	if (!walk->slot)
		return;
	/* In two parts, since on 32-bit ARM lttng-ust takes just 8 bytes to be aligned. */
	if (length == 8) {
		walk->channel->ops->event_write(walk->slot, text++, 1, 1);
		length--;
	}
	walk->channel->ops->event_write(walk->slot, text, length, 1);
}

static void put_text(struct walk *walk, const char *text)
{
	put(walk, text, strlen(text));
}

static void put_hex(struct walk *walk, uintptr_t number)
{
	char text[2 + 2 * sizeof(number)];
	char *start = text + sizeof(text);

	do
		*--start = "0123456789abcdef"[number % 16];
	while (number /= 16);
	*--start = 'x';
	*--start = '0';
	put(walk, start, text + sizeof(text) - start);
}

static const char *name_of(uintptr_t start, const char *path)
{
	return start == vdso ? "[vdso]" : *path ? path : program_path;
}

#if __GLIBC_PREREQ(2, 35)
#define AS_ORACLE(statement) statement

static void copy_first_modules(void)
{
}

static const char *locate(uintptr_t address, uintptr_t *offset)
{
	struct dl_find_object found;

	*offset = address;
	if (_dl_find_object((void *) address, &found) != 0)
		return "";
	*offset -= found.dlfo_link_map->l_addr;
	return name_of((uintptr_t) found.dlfo_map_start, found.dlfo_link_map->l_name);
}
#else
#include "oracle_old_glibc.h"
#endif

static void put_pending(struct walk *walk, bool is_trampoline)
{
	uintptr_t offset;

	if (walk->frames++)
		put_text(walk, " ");
	if (is_trampoline) {
		put_text(walk, "<signal>");
		return;
	}
	put_hex(walk, walk->pending);
	if (!walk->with_places)
		return;
	put_text(walk, "=");
	put_text(walk, locate(walk->pending, &offset));
	put_text(walk, "=");
	put_hex(walk, offset);
}

static void add_frame(void *argument, uintptr_t address, bool is_interrupted)
{
	struct walk *walk = argument;

	if (walk->pending)
		put_pending(walk, is_interrupted);
	walk->pending = address;
}

#ifdef __arm__
#include "oracle_arm.h"

static void take_frames(struct walk *walk, const struct lttng_ust_probe_ctx *probe)
{
	walk->complete = walk_from_site(probe, add_frame, walk);
}

static void warm_up(void)
{
	__gnu_Unwind_Find_exidx(0, &(int){ 0 });
}
#else

/* LTTng gives the first address, except for cyg-profile: there it is the one after the hook. */
static bool is_first_frame(struct walk *walk, uintptr_t address)
{
	bool was_in_hook = walk->in_profile_hook;
	uintptr_t offset;

	if (address == walk->first_address)
		return true;
	walk->in_profile_hook = strstr(locate(address, &offset), "liblttng-ust-cyg-profile");
	return was_in_hook && !walk->in_profile_hook;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *argument)
{
	struct walk *walk = argument;
	int interrupted = 0;
	uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);

	if (!address) {
		walk->complete = true;
		return _URC_END_OF_STACK;
	}
	if (walk->pending || is_first_frame(walk, address))
		add_frame(walk, address, interrupted);
	return walk->frames < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void take_frames(struct walk *walk, const struct lttng_ust_probe_ctx *probe)
{
	walk->first_address = (uintptr_t) probe->ip;
	_Unwind_Backtrace(visit, walk);
}

/* libgcc's first walk takes a lock. */
static void warm_up(void)
{
	_Unwind_Backtrace(visit, &(struct walk){ 0 });
}
#endif

static void run(struct walk *walk, const struct lttng_ust_probe_ctx *probe)
{
	walk->digest = DIGEST_START;
	AS_ORACLE(take_frames(walk, probe));
	if (walk->pending)
		put_pending(walk, false);
	if (!walk->complete)
		put_text(walk, " ?");
}

static bool wants_places(const struct app_context *context)
{
	return strcmp(context->name, "$app.oracle:places") == 0;
}

static size_t get_size(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		       size_t offset)
{
	struct walk walk = { .with_places = true };

	if (!wants_places(context))
		return 1 + DIGEST_DIGITS + 1;
	run(&walk, probe);
	return 1 + walk.length + 1;
}

static void record(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		   struct lttng_ust_ring_buffer_ctx *slot, struct lttng_ust_channel_buffer *channel)
{
	struct walk output = { .with_places = true, .slot = slot, .channel = channel };
	struct walk silent = { 0 };
	const char tag = TAG_STRING;

	put(&output, &tag, 1);
	if (wants_places(context)) {
		run(&output, probe);
	} else {
		char digits[DIGEST_DIGITS];

		run(&silent, probe);
		for (int i = DIGEST_DIGITS - 1; i >= 0; i--, silent.digest /= 16)
			digits[i] = "0123456789abcdef"[silent.digest % 16];
		put(&output, digits, sizeof(digits));
	}
	put(&output, "", 1);
}

static void get_value(struct app_context *context, struct lttng_ust_probe_ctx *probe,
		      struct context_value *value)
{
	value->tag = TAG_NONE;
}

__attribute__((constructor)) static void register_oracle(void)
{
	static struct context_provider provider = { sizeof(provider), "$app.oracle", get_size,
						    record,	      get_value,     NULL };

	if (readlink("/proc/self/exe", program_path, sizeof(program_path) - 1) < 0)
		strncpy(program_path, (const char *) getauxval(AT_EXECFN),
			sizeof(program_path) - 1);
	vdso = getauxval(AT_SYSINFO_EHDR);
	copy_first_modules();
	warm_up();
	lttng_ust_context_provider_register(&provider);
}
