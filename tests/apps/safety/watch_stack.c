/* Prints how many bytes of stack each callback of the product wrote: "PATH ROUND BYTES". */
#include "hook.h"
#include "paths.h"
#include "provider/common.h"

/* The hooks' own frames take the first bytes, so that no figure is below HOOK_BYTES. */
enum {
	HOOK_BYTES = 192,
	PAINTED_BYTES = 32 * KIB,
	PAINT = 0xa5
};

void hook_before(enum hook_phase phase, char *stack)
{
	for (volatile char *byte = stack - PAINTED_BYTES; byte < stack - HOOK_BYTES; byte++)
		*byte = (char) PAINT;
}

FRAME static void report(long bytes)
{
	dprintf(STDOUT_FILENO, "%s %d %ld\n", path_name, path_round, bytes);
}

void hook_after(enum hook_phase phase, char *stack)
{
	volatile char *byte = stack - PAINTED_BYTES;

	while (byte < stack - HOOK_BYTES && *byte == (char) PAINT)
		byte++;
	report(stack - byte);
}
