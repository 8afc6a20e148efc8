/*
 * A controller for the recipes to trace. It runs for as many cycles of 10 ms as its argument says,
 * or for ever. Its loop should never allocate, and now and then does.
 *
 *     cc -g -O2 -o robot robot.c
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *volatile request, *volatile map, *volatile log_entry;

static void replace(void *volatile *block, size_t size)
{
	free(*block);
	*block = malloc(size);
}

__attribute__((noinline)) void parse_request(size_t size)
{
	replace(&request, size);
}

__attribute__((noinline)) void load_map(void)
{
	replace(&map, 65536);
}

__attribute__((noinline)) void log_overrun(void)
{
	replace(&log_entry, 80);
}

__attribute__((noinline)) void control_loop(long cycles)
{
	for (long cycle = 1; cycles < 0 || cycle <= cycles; cycle++) {
		if (cycle % 10 == 0)
			log_overrun();
		usleep(10000);
	}
}

int main(int argc, char **argv)
{
	load_map();
	parse_request(100);
	parse_request(10000);
	fputs("Running\n", stderr);
	control_loop(argc > 1 ? strtol(argv[1], NULL, 10) : -1);
	return 0;
}
