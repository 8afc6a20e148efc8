// Throws, cancels a thread and calls backtrace(), between events. Prints what happened.
#include <dlfcn.h>
#include <execinfo.h>

#include "mark.h"
#include "provider/common.h"

struct Guard {
	const char *name;

	FRAME ~Guard()
	{
		MARK(name, 0);
		printf("destroyed %s\n", name);
	}
};

FRAME static void throw_through(int levels)
{
	Guard guard{ "by exception" };

	if (!levels)
		throw levels;
	throw_through(levels - 1);
}

static void clean_up(void *)
{
	Guard guard{ "by clean-up" };
}

FRAME static void *get_cancelled(void *)
{
	Guard guard{ "by cancellation" };

	pthread_cleanup_push(clean_up, nullptr);
	for (;;)
		pause();
	pthread_cleanup_pop(0);
}

static void print_owner(const char *symbol)
{
	Dl_info owner = {};

	dladdr(dlsym(RTLD_DEFAULT, symbol), &owner);
	printf("%s is in %s\n", symbol, owner.dli_fname ? owner.dli_fname : "nothing");
}

int main()
{
	void *frames[16], *result;

	MARK("first", 0);
	try {
		throw_through(2);
	} catch (int) {
		puts("caught");
	}
	pthread_t thread = start_thread(get_cancelled, nullptr);

	pthread_cancel(thread);
	REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
	printf("%d frames\n", backtrace(frames, LENGTH(frames)));
	print_owner("backtrace");
	print_owner("_Unwind_RaiseException");
	print_owner("_Unwind_Resume");
	print_owner("unw_backtrace");
	return 0;
}
