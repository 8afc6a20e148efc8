// Uses every kind of new and delete. Sizes are 6000 and up; only 6100 and 6144 are leaked.
#include <cstdio>
#include <new>

static void *volatile kept;

extern "C" __attribute__((noinline)) void use_operators()
{
	const std::align_val_t line{ 64 };

	operator delete(kept = operator new(6000));
	operator delete(kept = operator new(6001), 6001);
	operator delete[](kept = operator new[](6002));
	operator delete(kept = operator new(6003, std::nothrow), std::nothrow);
	operator delete(kept = operator new(6016, line), line);
	operator delete[](kept = operator new[](6080, line, std::nothrow), 6080, line);
	kept = operator new(6100);
	kept = operator new(6144, line);
	try {
		kept = operator new (size_t{ 1 } << 60);
	} catch (const std::bad_alloc &) {
		kept = operator new (size_t{ 1 } << 60, std::nothrow);
		std::puts(kept ? "no null" : "threw");
	}
}

int main()
{
	use_operators();
}
