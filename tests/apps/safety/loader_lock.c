/*
 * Usage: loader_lock mutex | fork | constructor PLUGIN
 *
 * Emits the process's first event while another thread holds one of the loader's locks, and cannot
 * let go until the event is written.
 */
#include <dlfcn.h>
#include <link.h>
#include <semaphore.h>

#include "mark.h"
#include "provider/common.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t lock_is_held;

/* The constructor in blocking_plugin.c calls this too. */
void wait_with_the_lock(void)
{
	sem_post(&lock_is_held);
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *unused)
{
	wait_with_the_lock();
	return 1;
}

static void *hold_the_lock(void *plugin)
{
	if (plugin)
		REQUIRE(dlopen(plugin, RTLD_NOW));
	else
		dl_iterate_phdr(visit_module, NULL);
	return NULL;
}

FRAME static void emit(void)
{
	MARK("locked", getpid());
}

int main(int argc, char **argv)
{
	pthread_t holder;
	pid_t child = 0;

	sem_init(&lock_is_held, 0, 0);
	pthread_mutex_lock(&mutex);
	holder = start_thread(hold_the_lock, argv[2]);
	sem_wait(&lock_is_held);
	if (is(argv[1], "fork") && (child = fork()) == 0) {
		emit();
		_exit(0);
	}
	if (child)
		await_success(child);
	else
		emit();
	pthread_mutex_unlock(&mutex);
	join(holder);
	return 0;
}
