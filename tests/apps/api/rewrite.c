/*
 * Generated code calls back, and the callback wipes out the call that led to it. Once that is
 * declared, no stack may go by what was learnt of the call, on this thread or on another.
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

/* Keeps a frame pointer, and calls its argument. */
#ifdef __aarch64__
static const uint32_t instructions[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd,
					 0xd65f03c0 };
static const size_t return_offset = 12;
#else
static const uint8_t instructions[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
static const size_t return_offset = 6;
#endif

static char *code;

static void *wipe_call(void *unused)
{
	memset(code, 0, return_offset);
	lttng_ust_callstack_code_changed(code, return_offset);
	return unused;
}

static void callback(void)
{
	static uintptr_t frames[ROOM];

	for (int round = 0; round < 3; round++) {
		enum lttng_ust_callstack_end end;
		size_t count = lttng_ust_callstack_capture(frames, ROOM, &end);
		pthread_t other;

		assert(end == LTTNG_UST_CALLSTACK_UNSURE);
		puts(count > 1 && frames[1] == (uintptr_t) code + return_offset ? "through"
										: "stopped");
		lttng_ust_callstack_alloc("rounds", NULL, count);
		if (round == 0) {
			lttng_ust_callstack_code_changed(NULL, 0);
		} else {
			pthread_create(&other, NULL, wipe_call, NULL);
			pthread_join(other, NULL);
		}
	}
}

int main(void)
{
	code = (char *) mmap(NULL, sizeof(instructions), PROT_READ | PROT_WRITE | PROT_EXEC,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	assert(code != MAP_FAILED);
	memcpy(code, instructions, sizeof(instructions));
	__builtin___clear_cache(code, code + sizeof(instructions));
	((void (*)(void (*)(void))) code)(callback);
	return 0;
}
