/* Brackets each callback of the product with writes, for strace to show. */
#include "hook.h"
#include "paths.h"
#include "provider/common.h"

void hook_before(enum hook_phase phase, char *stack)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "before %s %d\n", path_name, path_round);

	REQUIRE(write(STDOUT_FILENO, text, length) == length);
}

void hook_after(enum hook_phase phase, char *stack)
{
	REQUIRE(write(STDOUT_FILENO, "after\n", 6) == 6);
}
