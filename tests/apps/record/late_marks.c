/* A library that brings lttng-ust with it. It fires a tracepoint now, and in each child. */
#include <pthread.h>
#include <stdlib.h>

#include "mark.h"

static void mark_child(void)
{
	MARK("child", 0);
}

__attribute__((constructor)) static void start_library(void)
{
	MARK("loaded", 0);
	if (pthread_atfork(NULL, NULL, mark_child))
		abort();
}
