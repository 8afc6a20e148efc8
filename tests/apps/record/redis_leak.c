/* A module for redis that leaks as many bytes a second as its argument says, while commands come.
 */
#include <stdlib.h>
#include <time.h>

enum {
	BLOCK_SIZE = 1024
};

static double bytes_a_second, leaked_until;
static char *volatile kept;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static void planted_leak(void *command)
{
	(void) command;
	while (leaked_until < now()) {
		leaked_until += BLOCK_SIZE / bytes_a_second;
		kept = malloc(BLOCK_SIZE);
		*kept = 1;
	}
}

/* A context begins with the function that gives out the others. */
static void *api(void *context, const char *name)
{
	void *function = NULL;

	(*(int (**)(const char *, void **)) context)(name, &function);
	return function;
}

int RedisModule_OnLoad(void *context, void **arguments, int count)
{
	void (*introduce)(void *, const char *, int, int) =
		api(context, "RedisModule_SetModuleAttribs");
	int (*to_double)(void *, double *) = api(context, "RedisModule_StringToDouble");
	void *(*add_filter)(void *, void (*)(void *), int) =
		api(context, "RedisModule_RegisterCommandFilter");

	introduce(context, "leak", 1, 1);
	leaked_until = now();
	return count != 1 || to_double(arguments[0], &bytes_a_second) ||
	       !add_filter(context, planted_leak, 0);
}
