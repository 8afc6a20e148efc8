/*
 * Usage: paths PLUGIN PLUGIN_WITHOUT_CFI
 *
 * Takes each path through the provider, cold and then warm, in a process of its own: once on the
 * main thread and once on another. The label names the path, and the number is the round.
 */
#include "paths.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "mark.h"
#include "provider/branches.h"
#include "refuse.h"

enum {
	ROUNDS = 4,
	STACK_BYTES = 256 * KIB
};

const char *path_name;
int path_round;

static void (*call_plugin)(void (*)(void)), (*call_without_cfi)(void (*)(void));
static char *fiber_stack, *signal_stack;
static pid_t pid; /* since getpid may be refused */

FRAME static void emit(void)
{
	MARK(path_name, path_round);
}

FRAME static void plain(void)
{
	emit();
	STAY();
}

FRAME static void deep(void)
{
	branch_out(0x1b1b1b1b, 300, emit);
	STAY();
}

FRAME static void wide(void)
{
	char padding[100 * KIB];

	USE(padding);
	emit();
	STAY();
}

FRAME static void realigned(void)
{
	_Alignas(64) char aligned[64];
	char variable[strlen(path_name)];

	USE(aligned);
	USE(variable);
	emit();
	STAY();
}

FRAME static void on_signal(int number, siginfo_t *info, void *context)
{
	emit();
	STAY();
}

FRAME static void handler(void)
{
	REQUIRE(syscall(SYS_tgkill, pid, gettid(), SIGUSR1) == 0);
}

FRAME static void handler_on_own_stack(void)
{
	REQUIRE(syscall(SYS_tgkill, pid, gettid(), SIGUSR2) == 0);
}

FRAME static void fiber(void)
{
	ucontext_t own, other;

	getcontext(&other);
	other.uc_stack = (stack_t){ .ss_sp = fiber_stack, .ss_size = STACK_BYTES };
	other.uc_link = &own;
	makecontext(&other, plain, 0);
	REQUIRE(swapcontext(&own, &other) == 0);
}

FRAME static void plugin(void)
{
	call_plugin(emit);
	STAY();
}

FRAME static void without_cfi(void)
{
	call_without_cfi(emit);
	STAY();
}

static const struct path {
	const char *name;
	void (*take)(void);
} paths[] = {
#define PATH(name) \
	{ \
#name, name \
	}
	PATH(plain),	 PATH(deep),	PATH(wide),
	PATH(realigned), PATH(handler), PATH(handler_on_own_stack),
	PATH(fiber),	 PATH(plugin),	PATH(without_cfi),
};

FRAME static void *take(void *argument)
{
	const struct path *path = argument;

	use_signal_stack(signal_stack, STACK_BYTES);
	register_with_lttng();
	refuse_system_calls();
	path_name = path->name;
	for (path_round = 0; path_round < ROUNDS; path_round++)
		path->take();
	return NULL;
}

static void take_in_a_child(const struct path *path, bool on_another_thread)
{
	pid_t child = fork();

	if (child) {
		await_success(child);
		return;
	}
	pid = getpid();
	if (on_another_thread)
		join(start_thread(take, (void *) path));
	else
		take((void *) path);
	_exit(0);
}

int main(int argc, char **argv)
{
	call_plugin = dlsym(dlopen(argv[1], RTLD_NOW), "plugin_call");
	call_without_cfi = dlsym(dlopen(argv[2], RTLD_NOW), "plugin_call");
	REQUIRE(call_plugin && call_without_cfi);
	fiber_stack = map_memory(STACK_BYTES);
	signal_stack = map_memory(STACK_BYTES);
	handle_signal(SIGUSR1, on_signal, 0);
	handle_signal(SIGUSR2, on_signal, SA_ONSTACK);
	for (size_t i = 0; i < LENGTH(paths); i++) {
		take_in_a_child(&paths[i], false);
		take_in_a_child(&paths[i], true);
	}
	return 0;
}
