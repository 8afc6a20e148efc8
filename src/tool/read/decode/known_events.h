/* SPDX-License-Identifier: MIT */
/*
 * The events that the tool understands. Each field that the reader needs has a role, by which the
 * reader finds the field's value without comparing names.
 */
#ifndef TOOL_READ_DECODE_KNOWN_EVENTS_H
#define TOOL_READ_DECODE_KNOWN_EVENTS_H

#include "tool/model/event.h"

/* A role's place in this list gives its type. */
enum role {
	/* Integers */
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
	ROLE_INSTANCE,
	ROLE_PAGE_SIZE,
	ROLE_INTERVAL,
	ROLE_FREQUENCY,
	ROLE_MIN_WAIT,
	ROLE_AGE,
	ROLE_OWNER,
	ROLE_TIME,
	ROLE_SEQUENCE,
	ROLE_CHECKSUM,
	ROLE_DESCRIPTOR, /* each event of record --fds has it */
	ROLE_MEMBER,	 /* this role and the next ones are for INTO and AMOUNT_INTO */
	ROLE_AMOUNT = ROLE_MEMBER + EVENT_NUMBERS,
	ROLE_PID = ROLE_AMOUNT + EVENT_NUMBERS,
	ROLE_TID,
	ROLE_PID_NAMESPACE,
	/* Texts, from this one on */
	ROLE_TEXT,
	ROLE_SECOND_TEXT,
	ROLE_THREAD_NAME,
	/* Arrays of bytes, from this one on */
	ROLE_BYTES,
	/* Arrays of wider unsigned integers, from this one on */
	ROLE_KERNEL_STACK,
	ROLE_NUMBERS,
	ROLE_LIMIT
};

/*
 * The role of a field that the reader only copies into a 64-bit member of the event's union. An
 * amount is also capped, so that no trace can make a sum overflow.
 */
#define MEMBER_INDEX(member) \
	((offsetof(struct event, member) - offsetof(struct event, numbers)) / sizeof(uint64_t))
#define INTO(member) (ROLE_MEMBER + MEMBER_INDEX(member))
#define AMOUNT_INTO(member) (ROLE_AMOUNT + MEMBER_INDEX(member))

/* This prefix on a field's name says that older traces lack the field. */
#define OPTIONAL "?"

struct known_event {
	const char *pattern;
	enum event_kind kind;
	const char *fields[ROLE_LIMIT];
};

struct known_context {
	enum role role;
	const char *field;
};

/* For each role, a channel uses the first listed context that it has. A NULL field ends the list.
 */
extern const struct known_context known_contexts[];

/* Returns the first known event whose pattern matches the name, or NULL. */
const struct known_event *known_event_find(const char *name);

#endif
