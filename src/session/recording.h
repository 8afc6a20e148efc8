/* The sessions and the output of a recording that is under way. */
#ifndef SESSION_RECORDING_H
#define SESSION_RECORDING_H

#include "session/kernel.h"
#include "session/output.h"
#include "session/recorder.h"
#include "session/rescue.h"

struct recording {
	const struct request *request;
	struct session user;
	struct kernel_session kernel;
	struct session *sessions[3]; /* those in use; ends in NULL */
	struct output output;
	char *buffers;
	struct rescue rescue;
	uint64_t disk_reserve; /* left free, so that what is in the buffers can be written */
	bool is_on;
	struct outcome outcome;
};

/* Sets everything up, short of starting. recording_deinit is safe at any point of it. */
void recording_init(struct recording *recording, const struct request *request,
		    const struct plan *plan);
void recording_deinit(struct recording *recording);

void recording_start(struct recording *recording);
void recording_snapshot(struct recording *recording);

/* Call it often. Shows progress, and stops the recording if it has met a limit. */
void recording_check(struct recording *recording);

/* Writes what is left and fills in the outcome. Does nothing the second time. */
void recording_stop(struct recording *recording, bool writers_are_gone);

#endif
