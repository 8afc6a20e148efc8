/* Emits from main, after overwriting its return address. */
#include "mark.h"
#include "provider/common.h"

int main(void)
{
	uintptr_t *volatile word = __builtin_frame_address(0);

	while (*word != (uintptr_t) __builtin_return_address(0))
		word++;
	*word = 0;
	MARK("short", 0);
	_exit(0);
}
