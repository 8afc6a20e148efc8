/*
 * Usage: turmoil PLUGIN...
 *
 * Emits amid signals, threads that come and go, forks and unloading, until its input is closed. It
 * pauses often, so that its trace grows by a few megabytes a second. Prints its counts at the end.
 */
#include <dlfcn.h>
#include <stdatomic.h>

#include "mark.h"
#include "provider/branches.h"
#include "storm.h"

enum {
	SIGNAL_STACK_BYTES = 128 * KIB
};

static atomic_bool done;
static atomic_long signals, threads, forks, unloads;
static __thread const char *label;
static char **plugins;

FRAME static void emit(void)
{
	MARK(label, 0);
}

FRAME static void on_timer(int number, siginfo_t *info, void *context)
{
	int saved_errno = errno;

	MARK("signal", 0);
	signals++;
	storm_continue();
	errno = saved_errno;
}

/* A timer that ran during the pauses would mostly interrupt sleep. */
FRAME static void in_a_storm(void (*work)(unsigned), unsigned choice)
{
	storm_start(60);
	work(choice);
	storm_stop();
}

FRAME static void emit_a_few(unsigned choice)
{
	for (int i = 0; i < 8; i++)
		branch_out(next_random(&choice), 1 + i % 3, emit);
}

FRAME static void use_a_plugin(unsigned choice)
{
	static size_t next;
	void *plugin = dlopen(plugins[next], RTLD_NOW);

	REQUIRE(plugin);
	for (int i = 0; i < 3; i++)
		((void (*)(void (*)(void))) dlsym(plugin, "plugin_call"))(emit);
	REQUIRE(dlclose(plugin) == 0);
	next = plugins[next + 1] ? next + 1 : 0;
	unloads++;
}

static void *keep_emitting(void *signal_stack)
{
	label = "worker";
	if (signal_stack)
		use_signal_stack(signal_stack, SIGNAL_STACK_BYTES);
	for (unsigned i = 0; !done; i++, usleep(4000))
		in_a_storm(emit_a_few, i);
	return NULL;
}

static void *keep_unloading(void *unused)
{
	label = "plugin";
	for (; !done; usleep(5000))
		in_a_storm(use_a_plugin, 0);
	return NULL;
}

static void *live_briefly(void *unused)
{
	label = "thread";
	in_a_storm(emit_a_few, threads++);
	return NULL;
}

static void *keep_starting_threads(void *unused)
{
	for (; !done; usleep(10000))
		join(start_thread(live_briefly, NULL));
	return NULL;
}

static void *keep_forking(void *unused)
{
	label = "child";
	for (; !done; usleep(50000)) {
		pid_t child = fork();

		if (!child) {
			in_a_storm(emit_a_few, forks);
			_exit(0);
		}
		await_success(child);
		forks++;
	}
	return NULL;
}

int main(int argc, char **argv)
{
	plugins = argv + 1;
	handle_signal(SIGPROF, on_timer, SA_ONSTACK);

	pthread_t workers[] = {
		start_thread(keep_emitting, NULL),
		start_thread(keep_emitting, map_memory(SIGNAL_STACK_BYTES)),
		start_thread(keep_unloading, NULL),
		start_thread(keep_starting_threads, NULL),
		start_thread(keep_forking, NULL),
	};

	announce();
	while (!told_to_stop())
		usleep(10000);
	done = true;
	for (size_t i = 0; i < LENGTH(workers); i++)
		join(workers[i]);
	printf("signals=%ld threads=%ld forks=%ld unloads=%ld resident_kib=%ld\n", signals, threads,
	       forks, unloads, resident_kib());
	return 0;
}
