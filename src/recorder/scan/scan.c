/* SPDX-License-Identifier: MIT */
#include "recorder/scan/scan.h"

#include <lttng/ust-callstack.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/auxv.h>

#include "common/system/run_identity.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/scan/mappings.h"
#include "recorder/scan/marking.h"
#include "recorder/scan/patience.h"
#include "recorder/scan/roots.h"
#include "recorder/scan/watch.h"

enum {
	MOST_FRAMES_AFTER_MAIN = 16
};

static uint64_t words[RECORDED_LARGEST_ARRAY / sizeof(uint64_t)];
static size_t word_count;
static jmp_buf unreadable;

/* The id of the fork that made this process, or 0, and the id of this thread's latest fork. */
static uint64_t origin;
static THREAD_LOCAL uint64_t latest_fork;

static void write_words(void)
{
	if (word_count)
		output_event(&(struct recorded_event){ RECORDED_SCAN_LOST, .array = words,
						       .array_size = word_count * sizeof(*words) },
			     NULL);
	word_count = 0;
}

/*
 * Each event must be readable alone. If a block's words go on in a new event, the block is
 * repeated.
 */
static void add_lost(uintptr_t block, enum scan_word kind, uintptr_t address)
{
	if (word_count == ARRAY_SIZE(words))
		write_words();
	if (kind == SCAN_BLOCK || !word_count)
		words[word_count++] = block;
	if (kind != SCAN_BLOCK)
		words[word_count++] = address | kind;
}

void scan_note_fork(void)
{
	if (is_watching() && is_own_process())
		OUTPUT_NUMBERS(RECORDED_SCAN_FORK, NULL, latest_fork = draw_identity(), origin);
}

void scan_begin_child(void)
{
	origin = latest_fork;
}

/*
 * Handles a fault during the scan. The program is exiting, so we may make its guard pages readable,
 * and map zeroes where it has a mapping past the end of a file.
 */
static void make_readable(int signal, siginfo_t *info, void *context)
{
	static void *last_page;
	const size_t size = getpagesize();
	void *page = (void *) ((uintptr_t) info->si_addr & -size);
	bool is_sealed = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
	bool is_empty = signal == SIGBUS || info->si_code == SEGV_MAPERR;

	(void) context;
	if (is_sealed && page != last_page && !mprotect(last_page = page, size, PROT_READ))
		return;
	if (!(is_sealed || is_empty) ||
	    mmap(page, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page)
		_longjmp(unreadable, 1);
}

static const char *find_lost(const struct parked_thread *threads)
{
	if (_setjmp(unreadable))
		return "has memory that it may not read";
	if (!marking_begin())
		return "had no memory left for the scan";
	if (!roots_add(threads))
		return "could not list its mappings";
	marking_spread();
	if (memory_map.is_incomplete)
		return "had no memory left for the scan";
	if (origin)
		OUTPUT_NUMBERS(RECORDED_SCAN_FORK, NULL, 0, origin);
	if (watch_unknown_allocator[0])
		output_event(&(struct recorded_event){ RECORDED_SCAN_DOUBT,
						       .text = watch_unknown_allocator },
			     NULL);
	marking_visit_lost(add_lost);
	write_words();
	return "";
}

static const char *find_lost_despite_faults(const struct parked_thread *threads)
{
	static struct sigaction action, old_for_segv, old_for_bus;
	const char *failure;

	action.sa_sigaction = make_readable;
	action.sa_flags = SA_SIGINFO | SA_NODEFER;
	sigaction(SIGSEGV, &action, &old_for_segv);
	sigaction(SIGBUS, &action, &old_for_bus);
	failure = find_lost(threads);
	sigaction(SIGSEGV, &old_for_segv, NULL);
	sigaction(SIGBUS, &old_for_bus, NULL);
	return failure;
}

/*
 * If main has returned, the frames of exit lie where main's frame was, and their gaps still hold
 * main's variables. Those frames must then not count as roots.
 */
static bool has_main_returned(void)
{
	uintptr_t frames[MOST_FRAMES_AFTER_MAIN];
	enum lttng_ust_callstack_end end;
	size_t count = lttng_ust_callstack_capture(frames, ARRAY_SIZE(frames), &end);

	for (size_t i = 0; i + 1 < count; i++) {
		if (!dynamic_module_holds(&known_modules.libc, (void *) frames[i]) &&
		    !dynamic_module_holds(&known_modules.own, (void *) frames[i]))
			return false;
	}
	return count && end == LTTNG_UST_CALLSTACK_COMPLETE &&
	       frames[count - 1] - getauxval(AT_ENTRY) < SMALLEST_PAGE / 32;
}

static const char *stop_and_find(bool may_have_threads, uintptr_t lowest_in_use)
{
	struct parked_thread self;

	if (!is_watching())
		return "had no memory left to follow its blocks, or has an allocator without malloc_usable_size";
	parking_describe(&self, has_main_returned() ? (uintptr_t) __libc_stack_end : lowest_in_use);
	if (!mappings_open())
		return "could not open /proc";
	if (!watch_stop_moves())
		return "ended in the middle of a realloc";
	if (may_have_threads && !parking_stop_others(&self))
		return "has a thread that could not be stopped";
	return find_lost_despite_faults(&self);
}

void scan_excuse(const char *failure)
{
	output_event(&(struct recorded_event){ RECORDED_SCAN_END, .text = failure }, NULL);
}

static NOINLINE void scan_below(bool may_have_threads)
{
	static bool has_begun;
	sigset_t all, before;

	sigfillset(&all);
	sigdelset(&all, SIGSEGV);
	sigdelset(&all, SIGBUS);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (__atomic_exchange_n(&has_begun, true, __ATOMIC_RELAXED))
		wait_for_ever();
	scan_excuse(stop_and_find(may_have_threads, (uintptr_t) __builtin_dwarf_cfa()));
	watch_give_up();
	if (!may_have_threads)
		pthread_sigmask(SIG_SETMASK, &before, NULL);
}

NOINLINE void scan_process(bool may_have_threads)
{
	/* This saves the callers' registers in this frame. The fence below prevents a tail call. */
	__builtin_unwind_init();
	scan_below(may_have_threads);
	signal_fence();
}
