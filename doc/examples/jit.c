/*
 * Generates code twice at one address, and says so before it runs each version. The code keeps a
 * frame pointer, which is what lets a stack go on through it. For x86-64 and aarch64.
 *
 *     cc -g -O2 -o jit jit.c $(pkg-config --cflags --libs lttng-ust-callstack)
 */
#include <lttng/ust-callstack.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
	CODE_SIZE = 4096,
	DEPTH = 64
};

/* A function that calls its argument, in three parts. */
#ifdef __aarch64__
static const uint32_t enter[] = { 0xa9bf7bfd, 0x910003fd }, nop[] = { 0xd503201f };
static const uint32_t call_and_leave[] = { 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 };
#else
static const uint8_t enter[] = { 0x55, 0x48, 0x89, 0xe5 }, nop[] = { 0x90 };
static const uint8_t call_and_leave[] = { 0xff, 0xd7, 0x5d, 0xc3 };
#endif

static char *code;

static char *emit(char *next, const void *instructions, size_t size)
{
	return (char *) memcpy(next, instructions, size) + size;
}

static void generate(int nops)
{
	char *next;

	mprotect(code, CODE_SIZE, PROT_READ | PROT_WRITE);
	next = emit(code, enter, sizeof(enter));
	while (nops--)
		next = emit(next, nop, sizeof(nop));
	next = emit(next, call_and_leave, sizeof(call_and_leave));
	mprotect(code, CODE_SIZE, PROT_READ | PROT_EXEC);
	__builtin___clear_cache(code, next);
	lttng_ust_callstack_code_changed(code, CODE_SIZE);
}

static void say_who_called(void)
{
	uintptr_t addresses[DEPTH];
	size_t count = lttng_ust_callstack_capture(addresses, DEPTH, NULL);

	if (count > 1)
		printf("Called from generated code at +%zu, with %zu frames above\n",
		       (size_t) (addresses[1] - (uintptr_t) code), count - 2);
}

int main(void)
{
	code = mmap(NULL, CODE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (code == MAP_FAILED)
		return 1;
	for (int nops = 0; nops <= 8; nops += 8) {
		generate(nops);
		((void (*)(void (*)(void))) code)(say_who_called);
	}
	return 0;
}
