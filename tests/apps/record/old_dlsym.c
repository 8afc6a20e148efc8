/* Answers RTLD_NEXT as glibc did before 2.36, with a function's oldest version. For x86-64. */
#include <dlfcn.h>

void *dlsym(void *handle, const char *name)
{
	void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");

	return handle == RTLD_NEXT ? dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5") : real(handle, name);
}
