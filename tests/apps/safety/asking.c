/* asking PLUGIN: calls asking_wrapper.c in the ways that lead to each means of taking a stack. */
#include "provider/branches.h"

void ask(void);
void tell_of_fork(void);

static void (*plugin)(void (*)(void));

FRAME static void in_handler(int number, siginfo_t *info, void *context)
{
	ask();
	STAY();
}

FRAME static void by_signal(void)
{
	raise(SIGUSR1);
	STAY();
}

/* The plugin is within a short stack, just beyond it, and far beyond. */
FRAME static void at_each_depth(void)
{
	for (int levels = 0; levels < 24; levels++)
		branch_out(0, levels, ask);
}

FRAME static void *ask_in_every_way(void *unused)
{
	for (int round = 0; round < 3; round++) {
		for (int path = 0; path < 16; path++)
			branch_out(path, 2, ask);
		for (int repeat = 0; repeat < 40; repeat++)
			branch_out(0, 3, ask);
		branch_out(0, 1, by_signal);
		plugin(at_each_depth);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pid_t child;

	plugin = dlsym(dlopen(argv[1], RTLD_NOW), "plugin_call");
	handle_signal(SIGUSR1, in_handler, 0);
	ask_in_every_way(NULL);
	join(start_thread(ask_in_every_way, NULL));
	child = _Fork();
	if (child == 0) {
		tell_of_fork();
		ask_in_every_way(NULL);
		_exit(0);
	}
	await_success(child);
	return 0;
}
