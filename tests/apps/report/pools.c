/* Two custom allocators that hand out the very address that malloc gave. */
#include <lttng/ust-callstack.h>

#include "common.h"

APART static void from_arena(char *memory)
{
	lttng_ust_callstack_alloc("arena", memory, 600);
}

APART static void from_pool(char *memory, int slot)
{
	lttng_ust_callstack_alloc("pool", memory + 50L * slot, 50);
}

int main(void)
{
	char *memory = used(malloc(1000));

	from_arena(memory);
	for (volatile int slot = 0; slot < 3; slot++)
		from_pool(memory, slot);
	lttng_ust_callstack_free("pool", memory);
	lttng_ust_callstack_free("pool", memory + 50);
	lttng_ust_callstack_free("arena", memory);
	free(memory);
	return 0;
}
