/* The folder that a trace goes to. Every failure ends the tool with a message. */
#ifndef SESSION_OUTPUT_H
#define SESSION_OUTPUT_H

#include <stdbool.h>

#include "util/strings.h"

struct output {
	const char *path;
	int lock; /* keeps other recordings out */
	bool is_new;
};

/* Makes the folder, or accepts one that is empty, or with force one that holds only a trace. */
void output_claim(struct output *output, const char *path, bool force);
/* Removes the earlier trace. This waits until nothing else can stop the recording. */
void output_clear(const struct output *output);
/* Removes a folder that we made and that is still empty. */
void output_release(struct output *output);

/* Leaves word in the trace of a loss that LTTng's counters do not show. */
void output_mark_incomplete(const struct output *output, const char *reason);
/* The reasons that a trace was marked with. */
string_list output_read_incomplete(const char *path);

#endif
