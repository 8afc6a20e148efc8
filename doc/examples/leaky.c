/*
 * Serves made-up requests, with one leak and one allocation site that is far too busy.
 *
 *     cc -g -O2 -o leaky leaky.c
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	REQUESTS = 1000,
	REPLY_SIZE = 512
};

static const char *const requests[] = {
	"GET /index.html host=example accept=html language=en",
	"GET /logo.png host=example accept=png cache=yes",
	"GET /news.html host=example accept=html language=fr",
	"BREW /coffee host=example sugar=no milk=yes",
};

/* The hot site: a copy of every word, only to look at it. */
static int is_option(const char *word, size_t length)
{
	char *copy = malloc(length + 1);
	int found;

	if (!copy)
		abort();
	memcpy(copy, word, length);
	copy[length] = '\0';
	found = strchr(copy, '=') != NULL;
	free(copy);
	return found;
}

__attribute__((noinline)) static int parse_request(const char *request)
{
	int options = 0;

	while (*request) {
		size_t length = strcspn(request, " ");

		options += is_option(request, length);
		request += length + strspn(request + length, " ");
	}
	return options;
}

__attribute__((noinline)) static char *make_reply(int options)
{
	char *reply = malloc(REPLY_SIZE);

	if (!reply)
		abort();
	snprintf(reply, REPLY_SIZE, "200 OK, %d options", options);
	return reply;
}

/* Returns the size of the reply. */
__attribute__((noinline)) static size_t handle_request(const char *request)
{
	char *reply = make_reply(parse_request(request));
	size_t size;

	if (strncmp(request, "GET ", 4) != 0)
		return 0; /* The leak: nothing frees the reply. */
	size = strlen(reply);
	free(reply);
	return size;
}

int main(void)
{
	const size_t kinds = sizeof(requests) / sizeof(requests[0]);
	size_t sent = 0;

	for (size_t i = 0; i < REQUESTS; i++)
		sent += handle_request(requests[i % kinds]);
	printf("Served %d requests, %zu bytes\n", REQUESTS, sent);
	return 0;
}
