/*
 * Usage: reloading ROUNDS THREADS dlopen|dlmopen PLUGIN...
 *
 * Each thread loads, calls and unloads the plugins in turn, always from the same place, while the
 * main thread emits too. The label is the plugin's path.
 */
#include <dlfcn.h>
#include <stdatomic.h>

#include "mark.h"
#include "provider/branches.h"

static char **arguments;
static __thread const char *label = "bystander";
static atomic_int busy_threads;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void use_plugin(const char *path)
{
	void *plugin = is(arguments[3], "dlmopen") ? dlmopen(LM_ID_NEWLM, path, RTLD_NOW)
						   : dlopen(path, RTLD_NOW);
	void (*call)(void (*)(void));

	REQUIRE(plugin);
	call = dlsym(plugin, "plugin_call");
	label = path;
	for (volatile int i = 0; i < 6; i++)
		call(emit);
	REQUIRE(dlclose(plugin) == 0);
}

FRAME static void *reload(void *unused)
{
	for (int round = 0; round < atoi(arguments[1]); round++) {
		for (char **path = arguments + 4; *path; path++)
			use_plugin(*path);
	}
	busy_threads--;
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[8];
	int count = atoi(argv[2]);
	unsigned long path = 0;

	arguments = argv;
	busy_threads = count;
	emit();
	for (int i = 0; i < count; i++)
		threads[i] = start_thread(reload, NULL);
	while (busy_threads && count > 1) {
		branch_out(path++, 3, emit);
		usleep(20);
	}
	for (int i = 0; i < count; i++)
		join(threads[i]);
	return 0;
}
