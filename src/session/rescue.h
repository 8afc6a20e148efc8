/*
 * Makes a trace readable after its disk filled up or its daemon failed. LTTng writes the metadata
 * last, so that is what goes missing; but it has a copy beside the buffers while the session lasts.
 */
#ifndef SESSION_RESCUE_H
#define SESSION_RESCUE_H

#include "util/vector.h"

struct kept_metadata {
	char *place; /* the same within the buffers' folder and the trace's */
	int file;
};

struct rescue {
	const char *buffers;
	VECTOR(struct kept_metadata) kept;
};

/* Call it often while the session lasts. It holds each copy open. */
void rescue_prepare(struct rescue *rescue, const char *buffers);

/* Once nothing writes to the trace any more. It makes room by dropping the latest events. */
void rescue_trace(const struct rescue *rescue, const char *output);

void rescue_deinit(struct rescue *rescue);

#endif
