/* The folder that a trace goes to. Every failure ends the tool with a message. */
#ifndef TOOL_RECORD_OUTPUT_FOLDER_H
#define TOOL_RECORD_OUTPUT_FOLDER_H

#include <stdbool.h>

/* Within a trace, for the ordinary events of processes that were running already. */
#define SHARED_SESSION_FOLDER "tracepoints"

struct output_folder {
	const char *path;
	int lock; /* keeps other recordings out */
	bool is_new;
};

/* Makes the folder, or accepts one that is empty, or with force one that holds only a trace. */
void output_claim(struct output_folder *output, const char *path, bool force);
/* Removes the earlier trace. This waits until nothing else can stop the recording. */
void output_clear(const struct output_folder *output);
/* Removes a folder that we made and that is still empty. */
void output_release(struct output_folder *output);

#endif
