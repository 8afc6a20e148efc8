/* SPDX-License-Identifier: MIT */
#include "tool/symbol/symbol_server.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tool/base/util/clock.h"
#include "tool/base/util/memory.h"

/* Loaded on demand: it brings in curl and TLS, which take longer to load than most reports take. */
#define CLIENT_LIBRARY "libdebuginfod.so.1"
#define CLIENT_FUNCTION(name) ((__typeof__(name) *) dlsym(library, #name))
#define DEFAULT_TIMEOUT_SECONDS "10"

enum {
	NOTICEABLE_SECONDS = 1,
	GRACE_MILLISECONDS = 2000,
};

struct server_client {
	debuginfod_client *handle;
	int64_t timeout, time_wasted; /* in milliseconds; a timeout of 0 or less is none */

	/* Of the request under way. */
	const struct module *module;
	sem_t has_ended;
	int64_t start_time, progress_time;
	long progress;
};

static void *library;

static int watch_progress(debuginfod_client *handle, long progress, long total)
{
	struct symbol_server *server = CLIENT_FUNCTION(debuginfod_get_user_data)(handle);
	struct server_client *client = server->client;
	int64_t now = clock_milliseconds();

	/* Until a server answers there is no address, and progress only counts the calls. */
	if ((total > 0 || CLIENT_FUNCTION(debuginfod_get_url)(handle)) &&
	    progress != client->progress) {
		client->progress = progress;
		client->progress_time = now;
	}
	/* The library's own timeout comes first, but does not cover the wait for a connection. */
	return client->timeout > 0 &&
	       now - client->progress_time > client->timeout + GRACE_MILLISECONDS;
}

static bool ends_within(struct server_client *client, int64_t milliseconds)
{
	const int64_t end = clock_milliseconds() + milliseconds;

	return !sem_clockwait(&client->has_ended, CLOCK_MONOTONIC,
			      &(struct timespec){ end / 1000, end % 1000 * 1000000 });
}

/* elfutils 0.192 neither asks watch_progress nor keeps its timeout while it tries to connect. */
static void stop_connecting(void)
{
	for (int each = 0; each < FD_SETSIZE; each++) {
		struct tcp_info info;

		if (!getsockopt(each, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof(info) }) &&
		    info.tcpi_state == TCP_SYN_SENT)
			shutdown(each, SHUT_RDWR);
	}
}

/* A thread, since newer releases of the library report no progress until a server answers. */
static void *watch_request(void *data)
{
	struct symbol_server *server = data;
	struct server_client *client = server->client;

	if (ends_within(client, 1000 * NOTICEABLE_SECONDS))
		return NULL;
	if (server->note_wait)
		server->note_wait(client->module);
	while (client->timeout > 0 && !ends_within(client, client->timeout + GRACE_MILLISECONDS))
		stop_connecting();
	return NULL;
}

static void note_failure(struct symbol_server *server, struct module *module, char *text)
{
	if (server->failure)
		free(text);
	else
		module->server_failure = server->failure = text;
}

static void start(struct symbol_server *server, struct module *module)
{
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR) ?: "";
	debuginfod_client *handle;

	server->is_started = true;
	if (!urls[strspn(urls, " ")])
		return;
	library = dlopen(CLIENT_LIBRARY, RTLD_NOW);
	handle = library ? CLIENT_FUNCTION(debuginfod_begin)() : NULL;
	if (!handle) {
		note_failure(server, module,
			     xstrdup("were not asked, since " CLIENT_LIBRARY
				     " cannot be loaded. Install libdebuginfod1"));
		return;
	}
	/* The library would wait three times for 90 s, for each file. */
	setenv(DEBUGINFOD_TIMEOUT_ENV_VAR, DEFAULT_TIMEOUT_SECONDS, false);
	setenv("DEBUGINFOD_RETRY_LIMIT", "0", false);
	server->client = xcalloc(1, sizeof(*server->client));
	server->client->handle = handle;
	server->client->timeout =
		1000 * (int64_t) (int) strtol(getenv(DEBUGINFOD_TIMEOUT_ENV_VAR) ?: "", NULL, 10);
	CLIENT_FUNCTION(debuginfod_set_user_data)(handle, server);
	CLIENT_FUNCTION(debuginfod_set_progressfn)(handle, watch_progress);
}

/* With several servers, the error is that of any one, so only the time tells that one is dead. */
static void judge_failure(struct symbol_server *server, struct module *module, int error)
{
	struct server_client *client = server->client;
	int64_t taken = clock_milliseconds() - client->start_time;

	client->time_wasted += taken >= 1000 * NOTICEABLE_SECONDS ? taken : 0;
	if (error == ETIME || (client->timeout > 0 && client->time_wasted >= client->timeout)) {
		note_failure(
			server, module,
			xformat("did not deliver within %d s, and were asked no more. Raise DEBUGINFOD_TIMEOUT, or unset DEBUGINFOD_URLS",
				(int) (client->timeout / 1000)));
		/* With a blank list, unlike an empty one, the library still reads its cache. */
		setenv(DEBUGINFOD_URLS_ENV_VAR, " ", true);
	} else if (error != ENOENT && error != ENOSYS) {
		note_failure(server, module,
			     xformat("failed: %s. Check DEBUGINFOD_URLS", strerror(error)));
	}
}

char *symbol_server_fetch(struct symbol_server *server, struct module *module, const char *build_id,
			  bool wants_debug_file)
{
	struct server_client *client;
	char *path = NULL;
	pthread_t watcher;
	bool has_watcher;
	int result;

	if (!server->is_started)
		start(server, module);
	client = server->client;
	if (!client)
		return NULL;
	client->module = module;
	sem_init(&client->has_ended, false, 0);
	has_watcher = !pthread_create(&watcher, NULL, watch_request, server);
	client->start_time = client->progress_time = clock_milliseconds();
	result = (wants_debug_file ? CLIENT_FUNCTION(debuginfod_find_debuginfo)
				   : CLIENT_FUNCTION(debuginfod_find_executable))(
		client->handle, (const unsigned char *) build_id, 0, &path);
	sem_post(&client->has_ended);
	if (has_watcher)
		pthread_join(watcher, NULL);
	sem_destroy(&client->has_ended);
	if (result < 0) {
		judge_failure(server, module, -result);
		return NULL;
	}
	close(result);
	return path;
}

void symbol_server_deinit(struct symbol_server *server)
{
	if (server->client)
		CLIENT_FUNCTION(debuginfod_end)(server->client->handle);
	free(server->client);
	free(server->failure);
}
