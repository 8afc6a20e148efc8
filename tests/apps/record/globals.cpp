// A library whose blocks, of SIZE bytes and up, are freed by its destructors. SIZE + 3 is leaked.
#include <cstdlib>
#include <vector>

static std::vector<char> from_constructor(SIZE);
static std::vector<char> from_main;
static void *volatile plain;
static void *volatile leaked = std::malloc(SIZE + 3);

extern "C" void fill_indirect();

extern "C" void FILL()
{
	from_main.resize(SIZE + 1);
	plain = std::malloc(SIZE + 2);
#ifdef NEEDS_ANOTHER
	fill_indirect();
#endif
}

__attribute__((destructor)) static void release()
{
	std::free(plain);
}
