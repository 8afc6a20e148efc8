/* Leaks a power of two through each of the allocator's functions. */
#include "common.h"

/* NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the leaks are meant */

namespace shop
{
APART void stock(int size)
{
	used(malloc(size));
}
} // namespace shop

static inline __attribute__((always_inline)) void inlined()
{
	used(calloc(1, 2));
}

int main()
{
	void *aligned;

	shop::stock(1);
	inlined();
	used(realloc(used(nullptr), 4));
	used(new long);
	used(new char[16]);
	CHECK(!posix_memalign(&aligned, 64, 32));
	used(aligned);
	return 0;
}
/* NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks) */
