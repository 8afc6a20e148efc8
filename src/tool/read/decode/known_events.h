/* SPDX-License-Identifier: MIT */
/* The events that mean something to us, and the part that each of their fields plays. */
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
	ROLE_AGE,
	ROLE_OWNER,
	ROLE_TIME,
	ROLE_SEQUENCE,
	ROLE_CHECKSUM,
	ROLE_DESCRIPTOR, /* each event of record --fds has it */
	ROLE_PID,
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

/* Before a field's name, it says that older traces lack the field. */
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

/* Of those for one role, the first that a channel has counts. One with no field ends the list. */
extern const struct known_context known_contexts[];

/* The first that matches the name, or NULL. */
const struct known_event *known_event_find(const char *name);

#endif
