/* Reports a few blocks, and prints whether each report would reach the library. */
#include <stdio.h>
#include <string.h>

#include "check.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The call is the last thing that it does, which invites a tail call. */
NOINLINE void take(const char *heap, uintptr_t block, size_t size)
{
	lttng_ust_callstack_alloc(heap, (void *) block, size);
}

NOINLINE void give_back(const char *heap, uintptr_t block)
{
	lttng_ust_callstack_free(heap, (void *) block);
}

#ifdef __cplusplus
}
#endif

int main(void)
{
	char heap[] = "first";

	take(heap, 0x1000, 16);
	memcpy(heap, "other", sizeof(heap));
	take(heap, 0, SIZE_MAX);
	give_back("first", 0x1000);
	printf("%d %d\n", !!*lttng_ust_callstack_alloc_state, !!*lttng_ust_callstack_free_state);
	return 0;
}
