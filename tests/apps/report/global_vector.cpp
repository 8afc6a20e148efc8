/* A library whose destructor frees at exit. */
#include <vector>

static std::vector<int> numbers(100);

extern "C" void fill_global_vector()
{
	numbers.resize(1000);
}
