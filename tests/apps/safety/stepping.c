/*
 * Usage: stepping calls | event | plugin PATH
 *
 * Single-steps, and emits at each instruction. It follows the calls and returns itself, so the
 * label has the true stack even where the unwind tables are wrong. Ends by printing its modules,
 * as "START END BIAS PATH".
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <setjmp.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <time.h>

#include "mark.h"
#include "provider/branches.h"
#include "stepper.h"

enum {
	INTERRUPTED,
	UNINTERRUPTED
}; /* an event's number */
enum {
	MAX_VISITS = 2
};

static char callers[2048]; /* of the function that began the stepping */
static volatile bool stepping;
/* LTTng retries an event for as long as others come in between, so a loop must get through. */
static unsigned char visits[1 << 20];
static void (*call_plugin)(void (*)(void));

FRAME static void on_step(int number, siginfo_t *info, void *context)
{
	uintptr_t pc = INTERRUPTED_PC(context);
	unsigned char *visited = &visits[pc * 0x9e3779b97f4a7c15 >> 44];
	static char truth[8192];
	char *end = truth;
	int saved_errno = errno;

	follow_calls(context);
	if (!stepping)
		end_stepping(context);
	if (*visited < MAX_VISITS) {
		++*visited;
		end += sprintf(end, "<signal> %#lx", pc);
		for (int i = call_count - 1; i >= 0; i--)
			end += sprintf(end, " %#lx", calls[i].return_address);
		stpcpy(end, callers);
		MARK(truth, INTERRUPTED);
	}
	finish_step(context);
	errno = saved_errno;
}

FRAME static void step_through(void (*function)(void))
{
	void *frames[64];
	char *end = callers;

	for (int i = 1, count = backtrace(frames, LENGTH(frames)); i < count; i++)
		end += sprintf(end, " %p", frames[i]);
	memset(visits, 0, sizeof(visits));
	call_count = 0;
	last_sp = 0;
	stepping = true;
	BEGIN_STEPPING();
	function();
	stepping = false;
	STAY();
}

FRAME static void nothing(void)
{
	STAY();
}

FRAME static int compare(const void *left, const void *right)
{
	return *(const int *) left - *(const int *) right;
}

FRAME static void realigned(int length)
{
	_Alignas(64) char aligned[64];
	char variable[length];

	USE(aligned);
	USE(variable);
	nothing();
}

FRAME static void jump_back(jmp_buf target)
{
	longjmp(target, 1);
}

/* Nothing else calls these functions of libc, so the first round binds them. */
FRAME static void make_calls(void)
{
	int numbers[] = { 3, 1, 2 };
	struct timespec now;
	char text[64];
	jmp_buf target;

	branch_out(27, 4, nothing);
	realigned(100);
	qsort(numbers, LENGTH(numbers), sizeof(*numbers), compare);
	clock_gettime(CLOCK_MONOTONIC, &now);
	snprintf(text, sizeof(text), "%d", getppid() > 0);
	free(strdup(text));
	if (!setjmp(target))
		jump_back(target);
}

FRAME static void make_event(void)
{
	char truth[sizeof(callers) + 32];

	sprintf(truth, "%p%s", __builtin_return_address(0), callers);
	MARK(truth, UNINTERRUPTED);
}

FRAME static void use_plugin(void)
{
	call_plugin(nothing);
	STAY();
}

static int print_module(struct dl_phdr_info *module, size_t size, void *program)
{
	const char *path = *module->dlpi_name ? module->dlpi_name : program;
	uintptr_t start = UINTPTR_MAX, end = 0;

	for (const ElfW(Phdr) *each = module->dlpi_phdr;
	     each < module->dlpi_phdr + module->dlpi_phnum; each++) {
		if (each->p_type == PT_LOAD) {
			start = MIN(start, module->dlpi_addr + each->p_vaddr);
			end = module->dlpi_addr + each->p_vaddr + each->p_memsz;
		}
	}
	if (start == getauxval(AT_SYSINFO_EHDR))
		path = "[vdso]";
	printf("%#lx %#lx %#lx %s\n", start, end, module->dlpi_addr, path);
	return 0;
}

int main(int argc, char **argv)
{
	void (*work)(void) = is(argv[1], "event") ? make_event : make_calls;

	if (is(argv[1], "plugin")) {
		call_plugin = dlsym(dlopen(argv[2], RTLD_LAZY), "plugin_call");
		work = use_plugin;
	}
	prepare_stepping();
	handle_signal(SIGTRAP, on_step, 0);
	for (int round = 0; round < 2; round++)
		step_through(work);
	dl_iterate_phdr(print_module, argv[0]);
	return 0;
}
