/*
 * Usage: many_sites ROUNDS [storm]
 *
 * Emits from each of SITES call sites, while a timer's handler may do the same. Prints its resident
 * KiB at the start, half way through the first round and at the end.
 */
#include "mark.h"
#include "storm.h"

extern void (*const sites[SITES])(void (*)(void));

FRAME static void emit_outer(void)
{
	MARK("outer", 0);
}

FRAME static void emit_inner(void)
{
	MARK("inner", 0);
}

FRAME static void on_timer(int number, siginfo_t *info, void *context)
{
	static unsigned seed;

	sites[next_random(&seed) % SITES](emit_inner);
	storm_continue();
}

int main(int argc, char **argv)
{
	long at_start = resident_kib(), half_way = 0;

	handle_signal(SIGPROF, on_timer, 0);
	if (argc > 2)
		storm_start(40);
	for (long i = 0; i < atol(argv[1]) * SITES; i++) {
		sites[i % SITES](emit_outer);
		if (i == SITES / 2)
			half_way = resident_kib();
	}
	if (argc > 2)
		storm_stop();
	printf("%ld %ld %ld\n", at_start, half_way, resident_kib());
	return 0;
}
