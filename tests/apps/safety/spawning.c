/*
 * Usage: spawning fork|vfork|posix_spawn|exec
 *
 * Makes processes while other threads emit. An event's number is the true pid of its process.
 */
#include <spawn.h>
#include <stdatomic.h>

#include "mark.h"
#include "provider/branches.h"

enum {
	CHILDREN = 10
};

static atomic_bool done;
static char *new_program[] = { "/proc/self/exe", "new", NULL };

FRAME static void emit(const char *label)
{
	MARK(label, getpid());
}

FRAME static void emit_busy(void)
{
	emit("busy");
	STAY();
}

static void *keep_busy(void *unused)
{
	for (unsigned long path = 0; !done; path++) {
		branch_out(path, 3, emit_busy);
		if (path % 64 == 0)
			usleep(2000);
	}
	return NULL;
}

static void *emit_in_thread(void *unused)
{
	emit("thread of child");
	return NULL;
}

FRAME static pid_t by_fork(void)
{
	pid_t child = fork();

	if (child)
		return child;
	emit("child");
	join(start_thread(emit_in_thread, NULL)); /* gets the stack of a thread that is gone */
	_exit(execv(new_program[0], new_program));
}

FRAME static pid_t by_vfork(void)
{
	/* NOLINTBEGIN(clang-analyzer-*fork): programs do more than POSIX allows here */
	pid_t child = vfork();

	if (child)
		return child;
	emit("child");
	_exit(execv(new_program[0], new_program));
	/* NOLINTEND(clang-analyzer-*fork) */
}

FRAME static pid_t by_posix_spawn(void)
{
	pid_t child;

	REQUIRE(posix_spawn(&child, new_program[0], NULL, NULL, new_program, environ) == 0);
	return child;
}

static void *spawn_children(void *way)
{
	for (int i = 0; i < CHILDREN; i++) {
		if (is(way, "fork"))
			await_success(by_fork());
		else
			await_success(is(way, "vfork") ? by_vfork() : by_posix_spawn());
		emit("parent");
	}
	return NULL;
}

static void *replace_program(void *unused)
{
	emit("parent");
	_exit(execv(new_program[0], new_program));
}

static void *emit_and_sleep(void *unused)
{
	emit_busy();
	done = true;
	pause();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t busy[2];

	if (is(argv[1], "new")) {
		emit("new");
		return 0;
	}
	/* exec kills other threads, and LTTng cannot recover an event that one had begun. */
	if (is(argv[1], "exec")) {
		start_thread(emit_and_sleep, NULL);
		while (!done)
			usleep(1000);
		join(start_thread(replace_program, NULL));
	}
	for (size_t i = 0; i < LENGTH(busy); i++)
		busy[i] = start_thread(keep_busy, NULL);
	spawn_children(argv[1]);
	join(start_thread(spawn_children, argv[1]));
	done = true;
	for (size_t i = 0; i < LENGTH(busy); i++)
		join(busy[i]);
	return 0;
}
