/*
 * Usage: branches EVENTS STACKS [PAUSE_US]
 *
 * Goes round so many distinct stacks. With 0 events it runs until its input is closed. Prints its
 * resident KiB at the start, half way and at the end.
 */
#include "branches.h"

#include "mark.h"

enum {
	LEVELS = 11
};

FRAME static void emit(void)
{
	MARK("", 0);
}

int main(int argc, char **argv)
{
	long events = atol(argv[1]), stacks = atol(argv[2]);
	long pause = argc > 3 ? atol(argv[3]) : 0;
	long at_start = resident_kib(), half_way = 0;

	announce();
	for (long i = 0; events ? i < events : !told_to_stop(); i++) {
		branch_out(i % stacks, LEVELS, emit);
		if (pause)
			usleep(pause);
		if (i == events / 2)
			half_way = resident_kib();
	}
	printf("%ld %ld %ld\n", at_start, half_way, resident_kib());
	return 0;
}
