/*
 * Starts the tracer before every other constructor, and keeps it going past every destructor. The
 * loader starts preloads last and finalises them first, and has no way to ask for another order. So
 * we run the tracer's constructors ourselves, and hide both lists from the loader. The destructors
 * never run: process/write_gate.h does the one thing of theirs that matters.
 */
#ifndef INPROC_UST_TRACER_START_H
#define INPROC_UST_TRACER_START_H

#include <stdbool.h>

struct start_arguments {
	int count;
	char **arguments, **environment;
};

/* libc's own initialisation, which sets environ. It does no harm when the loader runs it again. */
void tracer_start_libc(const struct start_arguments *with);

/* If lttng-ust has started already, so have the other libraries, and this starts only our own. */
void tracer_start(const struct start_arguments *with);

/* Those that the program needs too. Call it once what they allocate would be recorded. */
void tracer_start_shared_libraries(const struct start_arguments *with);

bool tracer_has_started(void);

#endif
