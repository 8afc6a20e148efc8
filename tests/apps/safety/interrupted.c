/*
 * Usage: interrupted SIGNALS clock | plugins PLUGIN...
 *
 * Works in a loop until a timer's handler has emitted so many events.
 */
#include <dlfcn.h>

#include "mark.h"
#include "storm.h"

static volatile long signals;

FRAME static void on_timer(int number, siginfo_t *info, void *context)
{
	MARK("timer", 0);
	signals++;
	storm_continue();
}

FRAME static void emit(void)
{
	MARK("plugin", 0);
}

FRAME static void read_the_clock(void)
{
	struct timespec now;

	for (int i = 0; i < 1000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

FRAME static void use_plugin(const char *path)
{
	void *plugin = dlopen(path, RTLD_LAZY);
	void (*call)(void (*)(void));

	REQUIRE(plugin);
	call = dlsym(plugin, "plugin_call");
	for (int i = 0; i < 20; i++)
		call(emit);
	REQUIRE(dlclose(plugin) == 0);
}

int main(int argc, char **argv)
{
	handle_signal(SIGPROF, on_timer, 0);
	storm_start(30);
	do {
		if (is(argv[2], "clock"))
			read_the_clock();
		for (char **plugin = argv + 3; *plugin; plugin++)
			use_plugin(*plugin);
	} while (signals < atol(argv[1]));
	storm_stop();
	return 0;
}
