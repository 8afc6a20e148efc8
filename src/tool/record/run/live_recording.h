/* SPDX-License-Identifier: MIT */
/*
 * A recording that is under way: its sessions, output directory, pools and packer. recorder.c calls
 * init, start, check (many times), stop or leave, and deinit.
 */
#ifndef TOOL_RECORD_RUN_LIVE_RECORDING_H
#define TOOL_RECORD_RUN_LIVE_RECORDING_H

#include "tool/record/coverage/exec_survey.h"
#include "tool/record/coverage/process_notes.h"
#include "tool/record/rescue/metadata_backup.h"
#include "tool/record/run/kernel.h"
#include "tool/record/run/output_directory.h"
#include "tool/record/run/packer_process.h"
#include "tool/record/run/recorder.h"
#include "tool/record/run/rolling.h"

struct live_recording {
	const struct request *request;
	const struct plan *plan;
	struct session user;
	struct session shared; /* with --pid, on a daemon that the processes can reach */
	struct kernel_session kernel;
	struct session *sessions[4]; /* those in use; ends in NULL */
	struct output_directory output;
	char *buffers;
	struct process_notes notes;
	struct exec_survey survey;
	struct packer_process packer;
	struct rolling rolling;
	int64_t start_time; /* in milliseconds */
	time_t began;
	int64_t next_check, next_consumer_check;
	int64_t stalled_since; /* when ordinary events stalled, or 0 */
	bool has_ample_room;
	struct metadata_backup backup;
	bool needs_stand_in;   /* see metadata_stand_in.h */
	uint64_t disk_reserve; /* left free, so that what is in the buffers can be written */
	bool is_on;
	bool is_void; /* nothing could be recorded, so no trace is to be left */
	struct outcome outcome;
};

#define EACH_SESSION(session, recording) \
	struct session *const *session = (recording)->sessions; \
	*(session); \
	(session)++

/* init and start print an error and return false on failure. Call deinit in either case. */
bool live_recording_init(struct live_recording *recording, const struct request *request,
			 const struct plan *plan);
void live_recording_deinit(struct live_recording *recording);

bool live_recording_start(struct live_recording *recording);

/*
 * Starts the shared session, which records no process until session_track. home is where the
 * processes look for their user's daemon. DAEMON_FORBIDDEN means that no daemon is usable by both
 * them and us.
 */
enum daemon_opening live_recording_share(struct live_recording *recording, const char *home);

void live_recording_snapshot(struct live_recording *recording);

/* Call it often. Shows progress, and stops the recording if it has met a limit. */
void live_recording_check(struct live_recording *recording);

/* Whether the private daemon has started its consumer, as it does for the first process. */
bool live_recording_has_consumer(const struct live_recording *recording);

/* Updates outcome.users from the pools. */
void live_recording_list_users(struct live_recording *recording);

bool live_recording_is_time_up(const struct live_recording *recording);

/* Ends the private daemon, and gives the trace its owner. It does nothing the second time. */
void live_recording_close_daemon(struct live_recording *recording);

/* Writes what is left and fills in the outcome, given the processes that are still running. */
void live_recording_stop(struct live_recording *recording, const process_list *left);
/* Like live_recording_stop, for a recording that is meant to end before its processes do. */
void live_recording_leave(struct live_recording *recording);

#endif
