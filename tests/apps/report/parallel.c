/* OpenMP keeps its team of threads until exit. The program leaks 40 bytes. */
#include "common.h"

int main(void)
{
#pragma omp parallel for num_threads(3)
	for (int i = 0; i < 4; i++)
		used(malloc(10));
	return 0;
}
