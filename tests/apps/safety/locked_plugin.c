/*
 * Usage: locked_plugin dlopen|dlmopen PLUGIN
 *
 * Emits the first event through a library that was opened late, while another thread holds the
 * loader's lock and cannot let go until the event is written.
 */
#include <dlfcn.h>
#include <link.h>
#include <semaphore.h>

#include "mark.h"
#include "provider/common.h"

static sem_t lock_is_held, event_is_written;

static int wait_with_the_lock(struct dl_phdr_info *module, size_t size, void *unused)
{
	sem_post(&lock_is_held);
	sem_wait(&event_is_written);
	return 1;
}

static void *hold_the_lock(void *unused)
{
	dl_iterate_phdr(wait_with_the_lock, NULL);
	return unused;
}

FRAME static void emit(void)
{
	MARK("locked", 0);
	STAY();
}

int main(int argc, char **argv)
{
	void *plugin = dlmopen(is(argv[1], "dlopen") ? LM_ID_BASE : LM_ID_NEWLM, argv[2], RTLD_NOW);
	void (*call)(void (*callback)(void)) = dlsym(plugin, "plugin_call");
	pthread_t holder;

	sem_init(&lock_is_held, 0, 0);
	sem_init(&event_is_written, 0, 0);
	holder = start_thread(hold_the_lock, NULL);
	sem_wait(&lock_is_held);
	call(emit);
	sem_post(&event_is_written);
	join(holder);
	return 0;
}
