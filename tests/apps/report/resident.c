/* SPDX-License-Identifier: MIT */
/* Makes memory resident in each of the ways that --by resident tells apart. Arguments are steps. */
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef MADV_PAGEOUT
#define MADV_PAGEOUT 21
#endif

#define MIB ((size_t) 1 << 20)
#define STEP __attribute__((noinline, noclone))

enum {
	THREADS = 4,
	WORKERS = 3,
};

struct link {
	struct link *next;
};

static struct link *dense_blocks;
static void *volatile kept;
static pthread_barrier_t barrier;

static void *touch(void *memory, size_t size)
{
	if (!memory || memory == MAP_FAILED)
		abort();
	return kept = memset(memory, 1, size);
}

static inline __attribute__((always_inline)) void push(struct link **list, size_t size)
{
	struct link *block = touch(malloc(size), size);

	block->next = *list;
	*list = block;
}

/* Frees the oldest first, so that the allocator's cache holds none of the last blocks. */
static void free_all(struct link *list)
{
	struct link *reversed = NULL;

	for (struct link *next; list; reversed = list, list = next) {
		next = list->next;
		list->next = reversed;
	}
	for (struct link *next; reversed; reversed = next) {
		next = reversed->next;
		free(reversed);
	}
}

static STEP void dense(void)
{
	for (size_t i = 0; i < 16 * MIB / 1024; i++)
		push(&dense_blocks, 1024);
}

static void free_dense(void)
{
	free_all(dense_blocks);
}

static STEP void untouched(void)
{
	kept = malloc(64 * MIB);
}

static STEP void keep_small(void)
{
	touch(malloc(200), 200);
}

/* One block in sixteen survives, which is at least one in each page. */
static STEP void scatter(void)
{
	struct link *list = NULL;

	for (size_t i = 0; i < 16 * MIB / 208; i++) {
		if (i % 16)
			push(&list, 200);
		else
			keep_small();
	}
	free_all(list);
}

static STEP void burst(void)
{
	struct link *list = NULL;

	for (size_t i = 0; i < 48 * MIB / 640; i++) {
		push(&list, 632);
		if (i % 1024 == 0)
			touch(malloc(632), 632);
	}
	touch(malloc(632), 632);
	free_all(list);
}

static void *map_anonymous(size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Pages that are only read are all the kernel's zero page, which RSS leaves out. */
static STEP void map(void)
{
	volatile char *memory = map_anonymous(32 * MIB);

	madvise((void *) memory, 32 * MIB, MADV_NOHUGEPAGE);
	touch((void *) memory, 8 * MIB);
	for (size_t at = 8 * MIB; at < 24 * MIB; at += 4096)
		(void) memory[at];
}

/* No hook sees a direct system call. With MAP_STACK, the next thread's stack merges with this. */
static void hide(void)
{
#ifdef SYS_mmap2
	const long call = SYS_mmap2;
#else
	const long call = SYS_mmap;
#endif
	touch((void *) syscall(call, NULL, 8 * MIB, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0L),
	      8 * MIB);
}

static STEP void huge(void)
{
	char *memory = aligned_alloc(2 * MIB, 16 * MIB);

	madvise(memory, 16 * MIB, MADV_HUGEPAGE);
	for (size_t at = 0; at < 16 * MIB; at += 2 * MIB)
		touch(memory + at, 1);
}

/* It has an effect only where there is swap. */
static STEP void page_out(void)
{
	madvise(touch(aligned_alloc(64 << 10, 16 * MIB), 16 * MIB), 12 * MIB, MADV_PAGEOUT);
}

static void file(void)
{
	const int descriptor = open("mapped-file", O_RDWR | O_CREAT, 0600);

	if (ftruncate(descriptor, 4 * MIB))
		abort();
	touch(mmap(NULL, 4 * MIB, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0), 4 * MIB);
}

static void *use_stack(void *unused)
{
	char room[2 * MIB];

	touch(room, sizeof(room));
	kept = NULL;
	pthread_barrier_wait(&barrier);
	pause();
	return unused;
}

/* Blocks this small stay in the fast bins, and then merge into the end of the arena. */
static void *fill_arena(void *unused)
{
	struct link *list = NULL;

	for (size_t i = 0; i < 8 * MIB / 112; i++)
		push(&list, 100);
	pthread_barrier_wait(&barrier);
	free_all(list);
	pthread_barrier_wait(&barrier);
	pause();
	return unused;
}

static void start_threads(void *(*work)(void *), int count, int meetings)
{
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, count + 1);
	while (count--)
		pthread_create(&thread, NULL, work, NULL);
	while (meetings--)
		pthread_barrier_wait(&barrier);
}

static void stack(void)
{
	start_threads(use_stack, 1, 1);
}

static void arenas(void)
{
	start_threads(fill_arena, THREADS, 2);
}

static STEP void work(void)
{
	touch(malloc(4 * MIB), 4 * MIB);
}

static void fork_workers(void)
{
	for (int i = 0; i < WORKERS; i++) {
		int done[2];

		if (pipe(done))
			abort();
		if (!fork()) {
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			work();
			close(done[1]);
			pause();
		}
		close(done[1]);
		if (read(done[0], &(char){ 0 }, 1))
			abort();
	}
}

/* The parent frees the blocks that the child has inherited, and exits. */
static void leave_to_child(void)
{
	if (fork()) {
		free_dense();
		_exit(0);
	}
}

static void become_nobody(void)
{
	if (setgid(65534) || setuid(65534))
		abort();
}

static void forbid_dumps(void)
{
	prctl(PR_SET_DUMPABLE, 0);
}

static void cure(void)
{
	void (*release)(void) = dlsym(RTLD_DEFAULT, "MallocExtension_ReleaseFreeMemory");

	if (release)
		release();
	else
		malloc_trim(0);
}

/* A page list that has this block was taken after all the steps before it. */
static STEP void last_step(void)
{
	touch(malloc(MIB / 4), MIB / 4);
}

static void await_line(void)
{
	dprintf(STDOUT_FILENO, "ready %d\n", getpid());
	if (read(STDIN_FILENO, &(char){ 0 }, 1) < 0)
		abort();
}

static void rest(void)
{
	usleep(700 * 1000);
}

int main(int argc, char **argv)
{
#define NAMED(step) \
	{ \
#step, step \
	}
	static const struct {
		const char *name;
		void (*run)(void);
	} steps[] = { NAMED(dense),	    NAMED(free_dense),
		      NAMED(untouched),	    NAMED(scatter),
		      NAMED(burst),	    NAMED(map),
		      NAMED(hide),	    NAMED(huge),
		      NAMED(page_out),	    NAMED(file),
		      NAMED(stack),	    NAMED(arenas),
		      NAMED(fork_workers),  NAMED(leave_to_child),
		      NAMED(become_nobody), NAMED(forbid_dumps),
		      NAMED(cure),	    NAMED(last_step),
		      NAMED(await_line),    NAMED(rest) };

	for (int i = 1; i < argc; i++) {
		size_t step = 0;

		while (strcmp(steps[step].name, argv[i]) != 0) {
			if (++step == sizeof(steps) / sizeof(*steps))
				return 2;
		}
		steps[step].run();
	}
	return 0;
}
