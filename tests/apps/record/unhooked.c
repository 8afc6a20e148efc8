/* Usage: unhooked LIBRARY NAME...   Prints the names that still lead into that library. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD);

	if (!library)
		return 1;
	for (int i = 2; i < argc; i++) {
		Dl_info info;

		if (!dladdr(dlsym(library, argv[i]), &info) || !strstr(info.dli_fname, "callstack"))
			puts(argv[i]);
	}
	return 0;
}
