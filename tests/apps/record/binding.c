/* Reaches an allocator in the way that its first argument names, and leaks 4001 bytes from it. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *volatile kept;

#ifdef PLUGIN
/* A table that the loader fills in, and a program may get a copy of. */
void *(*plugin_allocate)(size_t) = malloc;

#ifdef AS_CONSTRUCTOR
__attribute__((constructor))
#endif
void plugin_leak(void)
{
	kept = malloc(4002);
	free(kept);
	kept = malloc(4001);
}
#else
extern void *(*plugin_allocate)(size_t);

static void leak_through(void *library, const char *allocate, const char *release)
{
	void *(*get)(size_t, int) = dlsym(library, allocate);
	void (*put)(void *, int) = dlsym(library, release);

	put(get(4002, 0), 0);
	kept = get(4001, 0);
}

int main(int count, char **arguments)
{
	const char *way = arguments[1], *path = arguments[count - 1];
	void *plugin = NULL;

	if (!strcmp(way, "deepbind"))
		plugin = dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
	else if (!strcmp(way, "lazy"))
		plugin = dlopen(path, RTLD_LAZY | RTLD_DEEPBIND);
	else if (!strcmp(way, "dlmopen"))
		plugin = dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
	else if (!strcmp(way, "handle"))
		leak_through(dlopen("libc.so.6", RTLD_NOW), "malloc", "free");
	else if (!strcmp(way, "next"))
		leak_through(RTLD_NEXT, "malloc", "free");
	else if (!strcmp(way, "alias"))
		leak_through(RTLD_DEFAULT, "__libc_malloc", "__libc_free");
	else if (!strcmp(way, "late"))
		leak_through(dlopen(path, RTLD_NOW), "mi_malloc", "mi_free");
	else if (!strcmp(way, "variable"))
		kept = plugin_allocate(4001);
	if (plugin)
		((void (*)(void)) dlsym(plugin, "plugin_leak"))();
	return 0;
}
#endif
