/* Loads, runs and unloads each library in turn, and prints where its function was. */
#include <dlfcn.h>
#include <stdio.h>

#include "common.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);
		void (*run)(void);

		CHECK(library);
		run = (void (*)(void)) dlsym(library, "run");
		run();
		dprintf(1, "%p\n", (void *) run);
		dlclose(library);
	}
	return 0;
}
