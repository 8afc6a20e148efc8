/* SPDX-License-Identifier: MIT */
/*
 * Links this process to the record command that it runs under, if there is one. The link holds the
 * mapping of the shared file, and the functions here report gaps in the trace to record.
 *
 * The preload library also works without record, in a "session by hand": one that the user has set
 * up with the lttng command.
 */
#ifndef RECORDER_LINK_RECORDING_LINK_H
#define RECORDER_LINK_RECORDING_LINK_H

#include <sys/types.h>

#include "common/base/compiler.h"
#include "protocol/control/shared_file.h"

/* The variables that we added to the environment at an exec. The new program removes them again. */
enum handover_flag {
	HANDOVER_ADDED_RECORDING = 1 << 0,
	HANDOVER_ADDED_PRELOAD = 1 << 1,
};

#define PRELOAD_VARIABLE "LD_PRELOAD"

enum {
	LINK_TEXT_SIZE = 4096
};

extern HIDDEN struct recording_link {
	bool is_under_record; /* started under record, even if that has ended or is unreachable */
	bool is_by_hand;      /* writes to any LTTng session, with or without record */
	bool is_late;	      /* we were loaded into a process that was already running */
	bool is_attached;     /* joined its current or last recording through record --pid */
	/*
	 * NULL until there is a recording. It stays set afterwards, and state->is_over marks the
	 * end.
	 */
	union {
		struct shared_file *file;
		struct shared_state *state;
	};
	size_t slab_count;
	const uint32_t *is_over;	/* nothing is recorded while this is set */
	char setting[LINK_TEXT_SIZE];	/* RECORDING_VARIABLE, "=" and the path */
	char libraries[LINK_TEXT_SIZE]; /* the tracer's entries of LD_PRELOAD */
	char program[sizeof(((struct process_note *) 0)->program)];
	int pid;
} recording_link;

/*
 * Maps the shared file, removes the note that was left for our exec, and restores the environment
 * that the previous program meant to pass. It calls nothing that a sanitizer wraps.
 */
void recording_link_open(char **environment, bool may_be_by_hand);

/* Replaces recording_link_open in a process that was already running, and has no recording yet. */
void recording_link_open_late(void);

#define NO_USER ((uid_t) -1)

/*
 * Returns the user whose pool the process belongs in: root if its real or effective user id is 0,
 * and otherwise its saved user id.
 */
uid_t recording_link_user(void);

/*
 * Requests that user's pool from the server, and maps it. Returns NULL on failure. note and
 * is_known_to_be_on are as for pool_request_send.
 */
struct shared_file *recording_link_map_pool(unsigned note, bool is_known_to_be_on,
					    size_t *ret_slab_count);

/* Whether a mapping with this name belongs to the recording: a pool, or one of LTTng's buffers. */
bool recording_link_owns_file(const char *name);

static ALWAYS_INLINE bool recording_is_over(void)
{
	return load_relaxed(load_relaxed(&recording_link.is_over));
}

/* Returns the shared state while a recording is running, and otherwise NULL. */
static inline struct shared_state *recording_link_state(void)
{
	struct shared_state *state = load_relaxed(&recording_link.state);

	return state && !load_relaxed(&state->is_over) ? state : NULL;
}

/* Whether a recording is running and record is still alive, judging by its socket. */
bool recording_link_is_live(void);

/* Whether an exec has to add our variables to the new program's environment, or remove them. */
bool recording_link_hands_over(void);

static inline const char *recording_link_path(void)
{
	return recording_link.setting + sizeof(RECORDING_VARIABLE);
}

/* Reports a gap in the trace to record, once for each obstacle. Makes no system call. */
void recording_link_report(enum obstacle obstacle);

/* Reports something that causes no gap, once for each remark. Makes no system call. */
void recording_link_remark(enum remark remark);

/*
 * A note that the process leaves in advance, for a gap that it could not report afterwards. For
 * example, a process cannot report that it was killed in the middle of an event.
 */
struct advance_note {
	unsigned number;
	/*
	 * Identifies the process and recording that left the note, or is 0 if there is no note. It
	 * changes in a forked child and in a later recording.
	 */
	uint32_t owner;
};

/* Add and remove an advance note. Neither makes a system call, and a repeated call does nothing. */
void recording_link_foresee(struct advance_note *note, enum obstacle obstacle);
void recording_link_retract(struct advance_note *note);

/*
 * The first moves the advance notes to another pool of the same recording. The second forgets what
 * has been reported, for a process that joins another recording.
 */
void recording_link_move_notes(struct shared_state *from, struct shared_state *to);
void recording_link_forget_notes(void);

/* Resets the link in a forked child, which reports its gaps separately from its parent. */
void recording_link_begin_child(void);

/* If the environment entry is "name=VALUE", returns VALUE. Otherwise returns NULL. */
const char *setting_value(const char *entry, const char *name);

/*
 * Copies the tracer's entries of an LD_PRELOAD list, or all the other entries if of_tracer is
 * false. Returns the end of the copy, and writes no NUL.
 */
char *preload_list_copy(char *out, const char *list, bool of_tracer);

#endif
