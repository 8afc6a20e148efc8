/* SPDX-License-Identifier: MIT */
/* This process's tie to the record command that it runs under, if it does. */
#ifndef RECORDER_LINK_RECORDING_LINK_H
#define RECORDER_LINK_RECORDING_LINK_H

#include <sys/types.h>

#include "common/base/compiler.h"
#include "protocol/control/shared_file.h"

/* What an exec added to the environment, for the new program to take out again. */
enum handover_flag {
	HANDOVER_ADDED_RECORDING = 1 << 0,
	HANDOVER_ADDED_PRELOAD = 1 << 1,
};

#define PRELOAD_VARIABLE "LD_PRELOAD"

enum {
	LINK_TEXT_SIZE = 4096
};

extern HIDDEN struct recording_link {
	bool is_under_record; /* it was started so, even if that is over or out of reach */
	bool is_by_hand;      /* it writes to whatever sessions there are, recording or not */
	bool is_late;	      /* we were loaded into a process that was already running */
	bool is_attached;     /* it has joined its recording, or its last one, while it ran */
	union { /* NULL until there is a recording; afterwards it says when that is over */
		struct shared_file *file;
		struct shared_state *state;
	};
	size_t slab_count;
	const uint32_t *is_over;	/* nothing is recorded while this is set */
	char setting[LINK_TEXT_SIZE];	/* RECORDING_VARIABLE, "=" and the path */
	char libraries[LINK_TEXT_SIZE]; /* the tracer's part of LD_PRELOAD */
	char program[sizeof(((struct process_note *) 0)->program)];
	int pid;
} recording_link;

/*
 * Takes the note of our exec away, and leaves the environment as the last program meant it. It
 * calls nothing that a sanitizer wraps.
 */
void recording_link_open(char **environment, bool may_be_by_hand);

/* The same for a process that was already running. It has no recording yet. */
void recording_link_open_late(void);

#define NO_USER ((uid_t) -1)

/* Whose pool the process belongs in: root's if it can become root, and else its saved user's. */
uid_t recording_link_user(void);

/* Asks the server for that pool. NULL if it has none for us. See pool_request_send. */
struct shared_file *recording_link_map_pool(unsigned note, bool is_known_to_be_on,
					    size_t *ret_slab_count);

/* Whether a mapping of this name is of the recording: a pool, or one of LTTng's buffers. */
bool recording_link_owns_file(const char *name);

static ALWAYS_INLINE bool recording_is_over(void)
{
	return load_relaxed(load_relaxed(&recording_link.is_over));
}

/* The state, if a recording is going on; else NULL. */
static inline struct shared_state *recording_link_state(void)
{
	struct shared_state *state = load_relaxed(&recording_link.state);

	return state && !load_relaxed(&state->is_over) ? state : NULL;
}

/* Whether a recording is going on, and its record is alive. */
bool recording_link_is_live(void);

/* Whether the programs that this one runs need anything added to their environment, or removed. */
bool recording_link_hands_over(void);

static inline const char *recording_link_path(void)
{
	return recording_link.setting + sizeof(RECORDING_VARIABLE);
}

/* Tells record of a hole, once for each kind. Makes no system call. */
void recording_link_report(enum obstacle obstacle);

/* Likewise for what leaves no hole. */
void recording_link_remark(enum remark remark);

/* A note that is left in advance, for a hole that the process cannot report once it is there. */
struct advance_note {
	unsigned number;
	uint32_t owner; /* 0 if there is no note; a child or a later recording has another */
};

/* These make no system call, and do nothing the second time. */
void recording_link_foresee(struct advance_note *note, enum obstacle obstacle);
void recording_link_retract(struct advance_note *note);

/* For a change of pool: within a recording, and to another recording. */
void recording_link_move_notes(struct shared_state *from, struct shared_state *to);
void recording_link_forget_notes(void);

/* For a forked child, whose holes are its own. */
void recording_link_begin_child(void);

/* The value of an entry of the environment, if it is that variable's; else NULL. */
const char *setting_value(const char *entry, const char *name);

/* Copies the tracer's entries of a preload list, or the others. Returns the end, which has no NUL.
 */
char *preload_list_copy(char *out, const char *list, bool of_tracer);

#endif
