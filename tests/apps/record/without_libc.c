/* Has a loader, but no glibc. It says that it is ready, and waits. x86-64 only. */
#include <sys/syscall.h>

static void call(long number, long first, const void *second, long third)
{
#ifdef __x86_64__
	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(first), "S"(second), "d"(third)
			 : "rcx", "r11", "memory");
#endif
}

void _start(void)
{
	call(SYS_write, 1, "ready 0\n", 8);
	for (;;)
		call(SYS_read, 0, (char[1]){ 0 }, 1);
}
