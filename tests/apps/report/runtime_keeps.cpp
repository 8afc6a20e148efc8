/* Makes the system libraries allocate for themselves, and leaks one string of its own. */
#include <clocale>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <iostream>
#include <lttng/tracef.h>
#include <pwd.h>
#include <stdexcept>
#include <thread>

#include "common.h"

extern "C" void fill_global_vector();

APART static void leak_a_copy()
{
	used(strdup((const char *) used((void *) "eleven byte")));
}

int main()
{
	time_t now = time(nullptr);

	std::ios::sync_with_stdio(false);
	std::cout << "through iostream" << std::endl;
	printf("through stdio %s\n", setlocale(LC_ALL, "C.UTF-8"));
	used(localtime(&now));
	used(getpwuid(0));
	used(strerror(12345));
	setenv("KEPT", "by libc", 1);
	CHECK(dlopen("libz.so.1", RTLD_NOW));
	CHECK(!dlopen("libnowhere.so", RTLD_NOW));
	for (int i = 0; i < 40; i++)
		atexit([] {});
	std::thread([] { STAY(); }).join();
	try {
		throw std::runtime_error("thrown");
	} catch (const std::exception &error) {
		// Long, since newer tracers format a short message without allocating.
		lttng_ust_tracef("%2000s", error.what());
	}
	fill_global_vector();
	leak_a_copy();
	return 0;
}
