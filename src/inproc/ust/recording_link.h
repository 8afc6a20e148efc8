/* This process's tie to the record command that it runs under, if it does. */
#ifndef INPROC_UST_RECORDING_LINK_H
#define INPROC_UST_RECORDING_LINK_H

#include "common/recording/recording_state.h"

/* What an exec added to the environment, for the new program to take out again. */
enum handover_flag {
	HANDOVER_ADDED_RECORDING = 1 << 0,
	HANDOVER_ADDED_PRELOAD = 1 << 1,
};

#define PRELOAD_VARIABLE "LD_PRELOAD"

enum {
	LINK_TEXT_SIZE = 4096
};

extern struct recording_link {
	bool is_under_record;		/* even if that is over, or out of reach */
	bool is_late;			/* we were loaded into a process that was already running */
	struct recording_state *state;	/* NULL unless it is going on */
	char setting[LINK_TEXT_SIZE];	/* RECORDING_VARIABLE, "=" and the path */
	char libraries[LINK_TEXT_SIZE]; /* the tracer's part of LD_PRELOAD */
	char program[sizeof(((struct process_note *) 0)->program)];
	int pid;
} recording_link;

/*
 * Takes the note of our exec away, and leaves the environment as the last program meant it. It
 * calls nothing that a sanitizer wraps.
 */
void recording_link_open(char **environment);

/* The same for a process that was already running. It has no recording yet. */
void recording_link_open_late(bool is_under_record);

/* Other threads may be using the state, so once it has an address, it keeps it. */
bool recording_link_switch(const char *path, const char *libraries);
void recording_link_drop(void);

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

/* The value of an entry of the environment, if it is that variable's; else NULL. */
const char *setting_value(const char *entry, const char *name);

/* Copies the tracer's entries of a preload list, or the others. Returns the end, which has no NUL.
 */
char *preload_list_copy(char *out, const char *list, bool of_tracer);

#endif
