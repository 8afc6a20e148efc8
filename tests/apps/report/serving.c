/*
 * A service with a heap from its start, a cache, bursts and a leak. It takes turns until its input
 * ends, or for as many as its first argument says, and is then killed. The second is a plugin.
 */
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define SITE __attribute__((noipa))

static void *volatile sink;

#ifdef AS_PLUGIN

void plugin_start(void);
SITE void plugin_start(void)
{
	sink = malloc(3 << 20);
}

#else

enum {
	CACHE_ENTRIES = 4000,
	BURST_BLOCKS = 2000,
};

static SITE void load_settings(void)
{
	sink = malloc(5 << 20);
}

static SITE void cache_entry(void)
{
	static void *entries[CACHE_ENTRIES];
	static unsigned next;
	void **entry = &entries[next++ % CACHE_ENTRIES];

	free(*entry);
	*entry = sink = malloc(2000);
}

static SITE void burst(long turn)
{
	static void *blocks[BURST_BLOCKS];

	for (int i = 0; i < BURST_BLOCKS && turn % 400 == 200; i++)
		blocks[i] = sink = malloc(5000);
	for (int i = 0; i < BURST_BLOCKS && turn % 400 == 260; i++)
		free(blocks[i]);
}

static SITE void drip(void)
{
	sink = malloc(3000);
}

/* Frees samples while they are being restated. */
static SITE void *churn(void *unused)
{
	for (void *blocks[64] = { 0 };; poll(NULL, 0, 1)) {
		for (int i = 0; i < 64; i++)
			blocks[i] = sink = malloc(4000);
		for (int i = 0; i < 64; i++)
			free(blocks[i]);
	}
	return unused;
}

int main(int count, char **words)
{
	long turns = count > 1 ? atol(words[1]) : 0;
	pthread_t thread;

	load_settings();
	if (count > 2)
		((void (*)(void)) dlsym(dlopen(words[2], RTLD_NOW), "plugin_start"))();
	pthread_create(&thread, NULL, churn, NULL);
	puts("ready");
	fflush(stdout);
	for (long turn = 1; turn != turns; turn++) {
		for (int i = 0; i < 40; i++)
			cache_entry();
		burst(turn);
		drip();
		if (poll(&(struct pollfd){ 0, POLLIN, 0 }, !turns, 1))
			return 0;
	}
	raise(SIGKILL);
}

#endif
