/* Opens PLUGIN by its bare name, so through the caller's RUNPATH, and calls ENTRY in it. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void open_plugin(void);

void open_plugin(void)
{
	void *plugin = dlopen(PLUGIN, RTLD_NOW);

	if (!plugin) {
		puts(dlerror());
		exit(1);
	}
	((void (*)(void)) dlsym(plugin, ENTRY))();
	dlclose(plugin);
}
