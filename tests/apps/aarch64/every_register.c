/*
 * Usage: every_register compute | wait
 *
 * Keeps a pattern in every register while it computes, or while it waits in system calls of its
 * own, and aborts if one has changed. It ends with its input.
 */
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>

#include "provider/common.h"

/* The linter sees this file on another machine. */
#ifndef HWCAP_SVE
#define HWCAP_SVE (1 << 22)
#endif

enum {
	/* x0 to x28, and the flags. */
	GENERAL_COUNT = 30,
	FLAGS = 29,
	/* Of 32 vectors and 16 predicates, at the largest length. */
	VECTOR_BYTES = 32 * 256 + 16 * 32,
};

struct registers {
	uint64_t general[GENERAL_COUNT];
	unsigned char vectors[VECTOR_BYTES];
};

/* Each loads the registers, does its work, and stores them back. */
void compute_with_plain_vectors(struct registers *registers);
void compute_with_scalable_vectors(struct registers *registers);
void make_system_call(struct registers *registers);

static void check_registers(void (*work)(struct registers *), const uint64_t arguments[9],
			    uint64_t first_afterwards)
{
	static struct registers expected, found;
	static unsigned state;

	for (size_t i = 0; i < sizeof(expected); i++)
		((unsigned char *) &expected)[i] = next_random(&state);
	expected.general[FLAGS] &= 0xf0000000;
	memcpy(expected.general, arguments, 9 * sizeof(*arguments));
	found = expected;
	work(&found);
	expected.general[0] = first_afterwards;
	REQUIRE(!memcmp(&found, &expected, sizeof(found)));
}

static void compute(void)
{
	check_registers(getauxval(AT_HWCAP) & HWCAP_SVE ? compute_with_scalable_vectors
							: compute_with_plain_vectors,
			(uint64_t[]){ 1, 2, 3, 4, 5, 6, 7, 8, 9 }, 1);
}

/* The kernel restarts a read as it was, with the same first argument. */
static void wait_for_end(void)
{
	char byte;

	check_registers(
		make_system_call,
		(uint64_t[]){ dup(STDIN_FILENO), (uintptr_t) &byte, 1, 4, 5, 6, 7, 8, SYS_read },
		0);
}

int main(int argc, char **argv)
{
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	printf("ready %d\n", getpid());
	fflush(stdout);
	while (!told_to_stop())
		(is(argv[1], "wait") ? wait_for_end : compute)();
	puts("noticed nothing");
	return 0;
}
