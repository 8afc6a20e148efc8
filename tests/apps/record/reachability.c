/* Runs the cases that its arguments name. Blocks of KEPT bytes can be reached at the end. */
#include <dlfcn.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "mark.h"

#define KEPT 2000
#define CASE(name) static __attribute__((noinline)) void name(void)
#ifdef __x86_64__
#define IN_VECTOR_REGISTER "+x"
#else
#define IN_VECTOR_REGISTER "+w"
#endif

typedef void *volatile slot;

static slot global, others[64];
static __thread slot of_thread;
static sem_t is_ready;

static __attribute__((noinline)) slot *make(size_t size)
{
	slot *block = malloc(size);

	block[0] = NULL;
	return block;
}

static void hold(void *block)
{
	static int count;

	others[count++] = block;
}

/* Whether a function's dead variables count is up to chance, so cases do not leave it to that. */
static __attribute__((noinline)) void forget_frames(void)
{
	char bytes[32768];

	explicit_bzero(bytes, sizeof(bytes));
}

CASE(simple)
{
	make(1001);
}

CASE(last_before_top)
{
	make(100008);
}

CASE(leaf)
{
	((slot *) global)[1] = (void *) make(100);
}

CASE(tree)
{
	slot *head = make(1002);

	global = (void *) head;
	head[0] = (void *) make(24);
	global = head[0];
	leaf();
	*(slot *) ((slot *) global)[1] = (void *) make(32);
	global = NULL;
}

CASE(ring)
{
	slot *hanger = make(16), *first = make(1003), *second = make(1003);

	first[0] = (void *) second;
	second[0] = (void *) first;
	second[1] = (void *) hanger;
}

CASE(fan)
{
	slot *array = make(8000);

	for (int i = 0; i < 1000; i++)
		array[i] = (void *) make(8);
}

/* A freed block holds the only pointer, and is then handed out again with that still in it. */
CASE(stale)
{
	for (size_t size = 64; size < 100000; size *= 40) {
		slot *holder = make(size);

		holder[4] = (void *) make(1004);
		free((void *) holder);
		if (size > 64)
			hold(malloc(size));
	}
}

CASE(huge)
{
	make(1 << 28)[1000000] = (void *) make(1005);
}

CASE(traced)
{
	MARK("block", (long) make(1006));
}

/* The page in which a library's data begins has the end of its constants, which may be any number.
 */
static int plant_before_data(struct dl_phdr_info *module, size_t size, void *block)
{
	(void) size;
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		uintptr_t start = module->dlpi_addr + segment->p_vaddr;
		uintptr_t page = start - start % getpagesize();

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_W && start - page >= 8 &&
		    !mprotect((void *) page, 1, PROT_READ | PROT_WRITE))
			((slot *) start)[-1] = block;
	}
	return 0;
}

CASE(before_data)
{
	if (!dlopen("libresolv.so.2", RTLD_NOW))
		abort();
	dl_iterate_phdr(plant_before_data, (void *) make(1011));
}

/* The last word of the page in which a module's data ends, if that page is one of the file's. */
static slot *word_after_data(const struct dl_phdr_info *module)
{
	const ElfW(Phdr) *last = NULL;
	uintptr_t start, page_end;

	for (int i = 0; i < module->dlpi_phnum; i++) {
		if (module->dlpi_phdr[i].p_type == PT_LOAD)
			last = &module->dlpi_phdr[i];
	}
	if (!last || !(last->p_flags & PF_W))
		return NULL;
	start = module->dlpi_addr + last->p_vaddr;
	page_end = (start + last->p_filesz + getpagesize() - 1) & -getpagesize();
	return start + last->p_memsz + sizeof(slot) <= page_end ? (slot *) page_end - 1 : NULL;
}

/* Section headers follow a library's data, but the loader keeps its first allocations there. */
static int plant_after_data(struct dl_phdr_info *module, size_t size, void *block)
{
	slot *word = word_after_data(module);

	(void) size;
	if (word && !mprotect((char *) (word + 1) - getpagesize(), 1, PROT_READ | PROT_WRITE))
		*word = module->dlpi_addr == getauxval(AT_BASE) ? (void *) make(KEPT) : block;
	return 0;
}

CASE(after_data)
{
	dl_iterate_phdr(plant_after_data, (void *) make(1012));
}

CASE(in_data)
{
	slot *chain = make(KEPT);

	hold((char *) make(KEPT) + KEPT - 1);
	hold((void *) ((uintptr_t) make(KEPT) | UINT64_C(0xfffc) << 48));
	hold(malloc(0)); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
	hold((void *) chain);
	chain[0] = realloc((void *) make(16), KEPT);
	*(slot *) chain[0] = aligned_alloc(256, 2048);
	chain[1] = strdup("kept");
	chain[2] = (void *) make(1 << 28);
	((slot *) chain[2])[(1 << 25) - 1] = (void *) make(KEPT);
	chain[3] = (void *) make(KEPT);
	*(slot *) chain[3] = (void *) make(KEPT);
	if (realloc(chain[3], (size_t) 1 << 60))
		abort();
	of_thread = (void *) make(KEPT);
	putenv(strdup("HOME=kept"));
}

CASE(in_slack)
{
	slot *block = make(9);

	block[malloc_usable_size((void *) block) / sizeof(slot) - 1] = (void *) make(KEPT);
	hold(realloc((void *) block, 500));
}

static slot *map(int flags, int file)
{
	slot *page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, flags, file, 0);

	page[1] = (void *) make(KEPT);
	return page;
}

CASE(in_mappings)
{
	int file = memfd_create("own", 0);
	slot *guarded = aligned_alloc(4096, 8192);

	if (ftruncate(file, 4096))
		abort();
	map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
	map(MAP_SHARED | MAP_ANONYMOUS, -1);
	map(MAP_SHARED, file);
	file = memfd_create("other", 0);
	if (ftruncate(file, 4096))
		abort();
	map(MAP_PRIVATE, file);
	mprotect((void *) map(MAP_PRIVATE | MAP_ANONYMOUS, -1), 8192, PROT_READ);
	mprotect((void *) map(MAP_PRIVATE | MAP_ANONYMOUS, -1), 8192, PROT_NONE);
	guarded[0] = (void *) make(KEPT);
	mprotect((void *) guarded, 4096, PROT_NONE);
	hold((void *) guarded);
}

/* As its counters may happen to do. jemalloc gives out the address of one. */
CASE(in_jemallocs_tls)
{
	int (*control)(const char *, void *, size_t *, void *, size_t) =
		dlsym(RTLD_DEFAULT, "mallctl");
	size_t size = sizeof(slot *);
	slot *freed_bytes;

	if (control("thread.deallocatedp", (void *) &freed_bytes, &size, NULL, 0))
		abort();
	*freed_bytes = (char *) make(1 << 20) + 1;
}

/* As a stack's id may happen to do. The recorder's first table begins with its mask. */
CASE(in_table_of_stacks)
{
	void *block = (void *) make(1013);
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4096], *rest;

	while (fgets(line, sizeof(line), maps)) {
		uintptr_t page = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);

		for (; strstr(rest, " rw-p 00000000 00:00 0 \n") && page < end; page += 4096) {
			if (*(size_t *) page == 127) {
				((slot *) page)[2 * 128 + 100] = block;
				(void) fclose(maps);
				return;
			}
		}
	}
	abort();
}

CASE(in_break)
{
	*(slot *) sbrk(64) = (void *) make(KEPT);
}

static void *wait_with_blocks(void *argument)
{
	slot local = (void *) make(KEPT);
	sigset_t all;

	(void) local, (void) argument;
	of_thread = (void *) make(KEPT);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	make(1007);
	forget_frames();
	flockfile(stdin);
	funlockfile(stdin);
	sem_post(&is_ready);
	nanosleep(&(struct timespec){ .tv_sec = 1000 }, NULL);
	return (void *) write(1, "interrupted\n", 12);
}

static void *spin_with_register(void *argument)
{
	slot *block = make(KEPT);

	forget_frames();
	sem_post(&is_ready);
	for (;;)
		__asm__ volatile("" : "+r"(block));
	return argument;
}

static void *move_for_ever(void *argument)
{
	slot *array = make(64);

	array[1] = (void *) make(KEPT);
	sem_post(&is_ready);
	for (unsigned i = 0;; i++)
		array = realloc((void *) array, 64 << i % 16);
	return argument;
}

/* Its dead stack is full of the address, but for the top, where a leaf function may keep things. */
static __attribute__((noinline)) void stain_stack(void)
{
	slot words[4096], block = (void *) make(1010);

	for (int i = 0; i < 4096; i++) {
		if (i == 4096 - 64)
			block = NULL;
		words[i] = block;
	}
	(void) words;
}

static void *wait_above_stains(void *argument)
{
	stain_stack();
	sem_post(&is_ready);
	pause();
	return argument;
}

static void *spin_with_vector_register(void *argument)
{
	static union {
		slot block;
		volatile double bits;
	} both;
	double bits;

	both.block = (void *) make(KEPT);
	forget_frames();
	bits = both.bits;
	both.block = NULL;
	for (global = argument;;)
		__asm__ volatile("" : IN_VECTOR_REGISTER(bits));
}

static pthread_t start(void *(*run)(void *) )
{
	pthread_t thread;

	pthread_create(&thread, NULL, run, NULL);
	sem_wait(&is_ready);
	return thread;
}

CASE(running)
{
	start(wait_with_blocks);
	start(spin_with_register);
	start(move_for_ever);
	start(move_for_ever);
}

CASE(stained)
{
	start(wait_above_stains);
}

CASE(in_vector_register)
{
	pthread_t thread;

	global = &thread;
	pthread_create(&thread, NULL, spin_with_vector_register, NULL);
	while (global)
		usleep(1000);
}

/* jemalloc knows its memory by the gigabyte, and each thread remembers the last ones that it used.
 */
CASE(on_gigabyte)
{
	*(slot *) aligned_alloc(1 << 30, 4096) = NULL;
}

static void *lose_and_return(void *argument)
{
	slot local = (void *) make(1008), *holder = make(64);

	(void) argument;
	of_thread = local;
	holder[4] = local;
	free((void *) holder);
	sem_post(&is_ready);
	return (void *) make(KEPT);
}

CASE(ended)
{
	void *result;

	start(lose_and_return);
	pthread_join(start(lose_and_return), &result);
	free(result);
	usleep(100000);
}

static void *end_later(void *main_thread)
{
	pthread_join((pthread_t) main_thread, NULL);
	return NULL;
}

CASE(main_leaves)
{
	pthread_t thread;

	pthread_create(&thread, NULL, end_later, (void *) pthread_self());
	pthread_exit(NULL);
}

#define ENDING(name, call) \
	CASE(name) \
	{ \
		slot local = (void *) make(KEPT); \
\
		call; \
		(void) local; \
	}

ENDING(by_exit, exit(0))
ENDING(by__exit, _exit(0))
ENDING(by_quick_exit, quick_exit(0))
ENDING(by_daemon, if (daemon(1, 1) == 0) _exit(0))
ENDING(by_kill, raise(SIGKILL))

CASE(on_fiber)
{
	ucontext_t fiber, back;
	slot local = (void *) make(KEPT);

	(void) local;
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = malloc(1 << 17), .ss_size = 1 << 17 };
	makecontext(&fiber, by_exit, 0);
	swapcontext(&back, &fiber);
}

CASE(forked)
{
	if (!fork()) {
		make(1009);
		forget_frames();
		by__exit();
	}
}

CASE(filtered)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigaction, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
	prctl(PR_SET_SECCOMP, (long) SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, steps });
}

CASE(undumpable)
{
	prctl(PR_SET_DUMPABLE, 0L);
}

static __attribute__((noinline)) void free_early(slot *block)
{
	free((void *) block);
	global = NULL;
}

CASE(freeing)
{
	for (int i = 0; i < 10; i++) {
		slot *block = make(3000);

		if (i < 7)
			free_early(block);
		else if (i < 9)
			free((void *) block);
	}
}

CASE(open_request)
{
	MARK("request", 0);
}

int main(int count, char **names)
{
#define ROW(name) \
	{ \
#name, name \
	}
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		ROW(simple),
		ROW(last_before_top),
		ROW(tree),
		ROW(ring),
		ROW(fan),
		ROW(stale),
		ROW(huge),
		ROW(traced),
		ROW(in_data),
		ROW(in_slack),
		ROW(in_mappings),
		ROW(in_break),
		ROW(running),
		ROW(ended),
		ROW(main_leaves),
		ROW(by_exit),
		ROW(by__exit),
		ROW(by_quick_exit),
		ROW(by_daemon),
		ROW(by_kill),
		ROW(on_fiber),
		ROW(forked),
		ROW(filtered),
		ROW(undumpable),
		ROW(freeing),
		ROW(open_request),
		ROW(stained),
		ROW(in_jemallocs_tls),
		ROW(before_data),
		ROW(in_vector_register),
		ROW(on_gigabyte),
		ROW(after_data),
		ROW(in_table_of_stacks),
	};

	sem_init(&is_ready, 0, 0);
	printf("buffered");
	for (int i = 1; i < count; i++) {
		size_t found = 0;

		while (strcmp(cases[found].name, names[i]) != 0)
			found++;
		cases[found].run();
		forget_frames();
	}
	return 0;
}
