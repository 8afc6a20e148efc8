/* Allocates through the C++ library, through wrappers of its own, and under a tagged name. */
#include <ext/pool_allocator.h>
#include <string>
#include <vector>

#include "common.h"

/* NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the leaks are meant */

APART static void *checked(size_t size)
{
	return used(malloc(size));
}

APART static void *xmalloc(size_t size)
{
	return used(checked(size));
}

namespace shop
{
APART std::string label(int length)
{
	used(new char[1000]);
	return std::string(length, 'x');
}
} // namespace shop

APART static void fill(std::vector<int> &numbers)
{
	numbers.reserve(500);
	STAY();
}

int main()
{
	std::vector<int> numbers;

	fill(numbers);
	used(xmalloc(300));
	shop::label(1);
	used(__gnu_cxx::__pool_alloc<char>().allocate(8));
	return 0;
}
/* NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks) */
