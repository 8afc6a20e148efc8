/* The program in the traces beside it. Each allocation has a size of its own. */
#include <dlfcn.h>
#include <lttng/tracef.h>
#include <lttng/ust-callstack.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile block;

static void allocate_at_depth(int depth, size_t size)
{
	if (depth)
		allocate_at_depth(depth - 1, size);
	else
		block = malloc(size);
}

static void on_signal(int number)
{
	lttng_ust_tracef("signal %d", number);
}

static void use_plugin(void)
{
	void *plugin = dlopen("./plugin.so", RTLD_NOW);
	void *(*allocate)(void) = dlsym(plugin, "plugin_allocate");

	block = allocate();
	dlclose(plugin);
}

int main(void)
{
	static char pool[2][64];

	/* Ids that are defined, used again, and borrowed from. The last stack is cut. */
	for (int depth = 4; depth <= 24; depth += 10) {
		for (int turn = 0; turn < 2; turn++) {
			allocate_at_depth(depth, 100 + depth);
			free(block);
		}
	}
	allocate_at_depth(0, 1000);
	block = realloc(block, 2000);
	block = aligned_alloc(64, 640);
	lttng_ust_callstack_alloc("pool", pool[0], 60);
	lttng_ust_callstack_alloc("pool", pool[1], 50);
	lttng_ust_callstack_free("pool", pool[0]);
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
	use_plugin();
	if (fork() == 0)
		allocate_at_depth(1, 7);
	wait(NULL);
	return 0;
}
