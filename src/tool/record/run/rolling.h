/* SPDX-License-Identifier: MIT */
/* For --keep: has LTTng cut the trace into chunks, and deletes the oldest. */
#ifndef TOOL_RECORD_RUN_ROLLING_H
#define TOOL_RECORD_RUN_ROLLING_H

#include "tool/record/daemon/control.h"

struct rolling {
	const struct request *request;
	struct session *const *sessions; /* ends in NULL; each has a directory of its own */
	int64_t chunk_start;		 /* when the current chunk began, in milliseconds */
	bool has_deleted;
};

void rolling_init(struct rolling *rolling, const struct request *request,
		  struct session *const *sessions);

bool rolling_is_due(const struct rolling *rolling);

/* Returns whether a new chunk of the first session has begun. */
bool rolling_rotate(struct rolling *rolling);

/* Deletes the finished chunks that are beyond the limit, but never the newest of a session. */
void rolling_delete_oldest(struct rolling *rolling);

#endif
