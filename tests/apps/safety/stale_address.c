/*
 * Usage: stale_address EVENTS PLUGIN
 *
 * A junk frame pointer leads to a dead frame of a library that another thread keeps loading and
 * unloading. Nothing keeps that library mapped while it is being looked at.
 */
#include <stdatomic.h>

#include "mark.h"
#include "odd_frames.h"
#include "provider/common.h"

static atomic_uintptr_t address_in_plugin;
static atomic_bool done;

FRAME static void note_caller(void)
{
	address_in_plugin = (uintptr_t) __builtin_return_address(0);
}

FRAME static void emit(void)
{
	MARK("", 0);
}

static void *keep_reloading(void *path)
{
	while (!done) {
		void *plugin = dlopen(path, RTLD_NOW);

		REQUIRE(plugin);
		((void (*)(callback *)) dlsym(plugin, "plugin_call"))(note_caller);
		REQUIRE(dlclose(plugin) == 0);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t loader = start_thread(keep_reloading, argv[2]);

	while (!address_in_plugin)
		usleep(1000);
	for (long i = 0; i < atol(argv[1]); i++) {
		uintptr_t dead_frame[256] = { 0, address_in_plugin };

		bare_with_fp(emit, (uintptr_t) dead_frame);
	}
	done = true;
	join(loader);
	return 0;
}
