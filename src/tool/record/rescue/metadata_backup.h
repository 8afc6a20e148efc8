/* SPDX-License-Identifier: MIT */
/*
 * Makes a trace readable after its disk filled up or its daemon failed. LTTng writes the metadata
 * last, so that is what goes missing; but it has a copy beside the buffers while the session lasts.
 */
#ifndef TOOL_RECORD_RESCUE_METADATA_BACKUP_H
#define TOOL_RECORD_RESCUE_METADATA_BACKUP_H

#include <stdbool.h>
#include <sys/types.h>

#include "tool/base/util/vector.h"

struct saved_metadata {
	char *place; /* its relative path, both among the buffers and in the trace */
	int file;
	off_t shown_size; /* of its stand-in, or 0 */
	bool is_finished; /* LTTng has removed its copy, since the process has ended */
};

struct metadata_backup {
	const char *buffers;
	VECTOR(struct saved_metadata) kept;
};

/* Call it often while the session lasts. It keeps each of LTTng's copies open. */
void metadata_backup_update(struct metadata_backup *backup, const char *buffers);

/* Closes the copies of processes that have ended, so that they do not pile up. */
void metadata_backup_forget_finished(struct metadata_backup *backup);

/* Rewrites the metadata, once LTTng has stopped. If it needs room, it drops the latest events. */
void metadata_backup_restore(const struct metadata_backup *backup, const char *output);

void metadata_backup_deinit(struct metadata_backup *backup);

#endif
