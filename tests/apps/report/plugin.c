/* Built twice, with -DWORK=name and -DSIZE=bytes, to land at the same address. */
#include "common.h"

APART static void WORK(size_t size)
{
	used(malloc(size));
}

__attribute__((constructor)) static void set_up(void)
{
	WORK(SIZE + 1);
	STAY();
}

void run(void);

void run(void)
{
	WORK(SIZE);
	STAY();
}
