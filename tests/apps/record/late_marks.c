/* A library that brings lttng-ust with it. It fires a tracepoint now, and in each child. */
#include <pthread.h>
#include <stdlib.h>

#include "mark.h"

void begin_child(void);
void begin_child(void)
{
	MARK("child", 0);
}

__attribute__((constructor)) static void start_library(void)
{
	MARK("loaded", 0);
	if (getenv("MARK_IN_HANDLER") && pthread_atfork(NULL, NULL, begin_child))
		abort();
}
