/* Has a loader, but no glibc. It says that it is ready, and waits. */
#include <sys/syscall.h>

#include "direct_call.h"

void _start(void)
{
	DIRECT_CALL(SYS_write, 1, (long) "ready 0\n", 8);
	for (;;)
		DIRECT_CALL(SYS_read, 0, (long) (char[1]){ 0 }, 1);
}
