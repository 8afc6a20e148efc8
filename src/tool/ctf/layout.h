/* Where each class of event keeps the fields that we read, worked out once per class. */
#ifndef TOOL_CTF_LAYOUT_H
#define TOOL_CTF_LAYOUT_H

#include <babeltrace2/babeltrace.h>

#include "tool/model/event.h"
#include "tool/util/hash_map.h"
#include "tool/util/vector.h"

/* The part that a payload field plays. */
enum role {
	ROLE_ADDRESS,
	ROLE_SIZE,
	ROLE_COUNT,
	ROLE_OLD_ADDRESS,
	ROLE_OLD_SIZE,
	ROLE_FLAGS,
	ROLE_RESULT,
	ROLE_BIAS,
	ROLE_IS_PIC,
	ROLE_HAS_BUILD_ID,
	ROLE_IMAGE,
	ROLE_PARENT,
	ROLE_FORMAT,
	ROLE_TEXT,
	ROLE_BYTES,
	ROLE_LIMIT
};

/* A member of a structure field. */
struct member {
	bool is_present;
	bool is_signed;
	unsigned index;
};

struct stack_context {
	const char *name; /* what follows "$app.callstack:" */
	unsigned index;
	unsigned rank; /* the lowest tells the most */
};

struct event_layout {
	const char *name;
	enum event_kind kind;
	struct member payload[ROLE_LIMIT];
	uint64_t user_value; /* free for whoever reads the events */
};

/* What the streams of one channel share. */
struct channel_layout {
	const char *host;
	const char *procname; /* of per-process buffers, or NULL */
	int64_t pid;	      /* of per-process buffers, or 0 */
	bool is_kernel;
	struct member vpid, vtid, pid_namespace, thread_name, kernel_stack;
	VECTOR(struct stack_context) stacks; /* best first */
	VECTOR(struct event_layout) events;
	struct hash_map events_by_id; /* index + 1 */
	uint32_t kinds;		      /* a bit for each kind that the channel declares */
};

struct channel_layout *channel_layout_create(const bt_stream *stream);
void channel_layout_destroy(struct channel_layout *channel);

static inline const bt_field *member_field(const bt_field *structure, struct member member)
{
	return bt_field_structure_borrow_member_field_by_index_const(structure, member.index);
}

static inline uint64_t member_number(const bt_field *structure, struct member member,
				     uint64_t fallback)
{
	if (!member.is_present)
		return fallback;
	if (member.is_signed)
		return bt_field_integer_signed_get_value(member_field(structure, member));
	return bt_field_integer_unsigned_get_value(member_field(structure, member));
}

/* Empty if the member is absent. */
const char *member_text(const bt_field *structure, struct member member);

/* An array of bytes in hexadecimal, for the caller to free. */
char *member_hex(const bt_field *structure, struct member member);

/* The string or the unsigned integer that one of our contexts recorded, or NULL for none. */
const bt_field *stack_context_value(const bt_field *contexts, const struct stack_context *context,
				    bool *is_text);

#endif
