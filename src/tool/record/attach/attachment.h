/* SPDX-License-Identifier: MIT */
/* The processes that record --pid follows, and their children, from joining to leaving. */
#ifndef TOOL_RECORD_ATTACH_ATTACHMENT_H
#define TOOL_RECORD_ATTACH_ATTACHMENT_H

#include "tool/base/util/hash_map.h"
#include "tool/record/attach/joining.h"

struct attachment {
	const struct process_reader *reader;
	const char *library;	/* the name of our library that they load */
	candidate_list members; /* first those that the user has named */
	VECTOR(int) files;	/* of their modules, open in case they are replaced on disk */
	struct hash_map held_inodes;
};

/*
 * These two print an error and return false if a process that the user named cannot join.
 * attachment_init only checks the processes, and touches none. Deinit in either case.
 */
bool attachment_init(struct attachment *attachment, const struct request *request,
		     const struct plan *plan, const struct process_reader *reader);
bool attachment_join(struct attachment *attachment, struct live_recording *recording);
void attachment_deinit(struct attachment *attachment);

void attachment_say_recording(const struct attachment *attachment, bool has_duration);

/* The named processes and all their descendants. */
process_list attachment_processes(const struct attachment *attachment);

/* Whether all the named processes have ended. */
bool attachment_has_ended(const struct attachment *attachment);

/* Adds a gap for each process that has lost the tracer, or has loaded lttng-ust since it joined. */
void attachment_check_tracer(const struct attachment *attachment, struct live_recording *recording);

/* Opens the processes' modules, and moves those that have since been deleted to the outcome. */
void attachment_find_replaced_files(struct attachment *attachment, struct outcome *outcome);

/* Adds a remark for each named process that a signal has killed, if Linux still has its status. */
void attachment_check_ends(const struct attachment *attachment, struct live_recording *recording);

/* Has each process write the totals against which report checks its events. */
void attachment_close_accounts(const struct attachment *attachment, const char *pool_name);

/* Once the recording is over, has the processes and their new children unmap the pool. */
void attachment_leave(const struct attachment *attachment, const char *pool_name);

#endif
