/*
 * A pool that reports its blocks, so that `lttng-callstack report` finds the ones never given back.
 *
 *     cc -g -O2 -o pool pool.c $(pkg-config --cflags --libs lttng-ust-callstack)
 */
#include <lttng/ust-callstack.h>
#include <stdio.h>

enum {
	PACKETS = 100,
	PACKET_SIZE = 256
};

static union packet {
	union packet *next_free;
	unsigned char bytes[PACKET_SIZE];
} packets[PACKETS], *free_packets;
static size_t fresh_packets = PACKETS;

static union packet *packet_get(void)
{
	union packet *packet = free_packets;

	if (packet)
		free_packets = packet->next_free;
	else if (fresh_packets)
		packet = &packets[--fresh_packets];
	lttng_ust_callstack_alloc("packets", packet, PACKET_SIZE);
	return packet;
}

static void packet_put(union packet *packet)
{
	lttng_ust_callstack_free("packets", packet);
	packet->next_free = free_packets;
	free_packets = packet;
}

__attribute__((noinline)) static void receive(int number)
{
	union packet *packet = packet_get();

	/* The leak: every tenth packet is damaged, and is dropped without being given back. */
	if (packet && number % 10 != 0)
		packet_put(packet);
}

int main(void)
{
	for (int number = 0; number < 50; number++)
		receive(number);
	printf("%zu packets were never used\n", fresh_packets);
	return 0;
}
