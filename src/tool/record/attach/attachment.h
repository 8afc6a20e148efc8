/* A running process's part in a recording, from joining it to leaving it. */
#ifndef TOOL_RECORD_ATTACH_ATTACHMENT_H
#define TOOL_RECORD_ATTACH_ATTACHMENT_H

#include "tool/model/process_reader.h"
#include "tool/record/live_recording.h"

struct attachment {
	pid_t pid;
	int watcher; /* becomes readable when it ends; or -1 */
	const struct process_reader *reader;
};

/* These two end the tool with a message on failure. The first does not touch the process. */
void attachment_init(struct attachment *attachment, pid_t pid, const struct plan *plan,
		     const struct process_reader *reader);
void attachment_join(const struct attachment *attachment, const struct live_recording *recording,
		     const struct plan *plan);

bool attachment_has_ended(const struct attachment *attachment);

/* Adds a gap if it has lost the tracer, as by an exec that no hook saw. */
void attachment_check_tracer(const struct attachment *attachment, struct trace_health *health);

/* Once the recording is over: has the process and its new children give the buffers back. */
void attachment_leave(struct attachment *attachment, const char *state_path);

#endif
