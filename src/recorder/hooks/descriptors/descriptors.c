/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/descriptors/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "common/system/numbered_entries.h"
#include "protocol/events/descriptor_events.h"
#include "recorder/hooks/seccomp/seccomp.h"
#include "recorder/output/output.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng_descriptors.h"

/* /proc/self is faster to look up, but is empty once the main thread has ended. */
#define DIRECTORY "/proc/thread-self/fd/"
#define QUICK_DIRECTORY "/proc/self/fd/"

enum {
	MOST_DESCRIPTORS = 1 << 20, /* Linux's usual ceiling */
	WORD_BITS = CHAR_BIT * sizeof(unsigned long),
	SHORT_PATH = 256, /* longer paths use mapped memory, since the stack may be small */
};

static bool is_on;
static unsigned long *known; /* a bit for each descriptor that is known to be open */
static unsigned known_end;   /* all bits from this index on are 0 */
static int starting_pid;

bool descriptors_are_on(void)
{
	return load_relaxed(&is_on);
}

/* A vforked child shares its parent's memory but not its descriptors, so it must not record. */
static bool is_recording(void)
{
	return descriptors_are_on() && !seccomp_bars_vforked_child() && write_gate_passes() &&
	       is_own_process();
}

static bool is_tracers_call(const void *caller)
{
	return is_tracer_code(caller) || dynamic_module_holds(&known_modules.own, caller);
}

static void set_known(unsigned descriptor)
{
	unsigned end = load_relaxed(&known_end);

	__atomic_fetch_or(&known[descriptor / WORD_BITS], 1UL << descriptor % WORD_BITS,
			  __ATOMIC_RELAXED);
	while (end <= descriptor &&
	       !__atomic_compare_exchange_n(&known_end, &end, descriptor + 1, true,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		continue;
}

static bool is_known(unsigned descriptor)
{
	return descriptor < load_relaxed(&known_end) &&
	       load_relaxed(&known[descriptor / WORD_BITS]) >> descriptor % WORD_BITS & 1;
}

/* Clears the descriptor's bit, and returns whether the bit was set. */
static bool forget(unsigned descriptor)
{
	const unsigned long bit = 1UL << descriptor % WORD_BITS;

	return is_known(descriptor) &&
	       __atomic_fetch_and(&known[descriptor / WORD_BITS], ~bit, __ATOMIC_RELAXED) & bit;
}

static long read_link(const char *directory, unsigned descriptor, char *text, size_t size)
{
	char link[sizeof(DIRECTORY) + 10];

	*string_append_decimal(string_append(link, directory), descriptor) = '\0';
	return system_call(SYS_readlinkat, (long) AT_FDCWD, link, text, size);
}

/* Returns false if the path was truncated. The text is empty if /proc is not mounted. */
static bool read_path(unsigned descriptor, char *text, size_t size)
{
	long length = read_link(QUICK_DIRECTORY, descriptor, text, size - 1);

	if (length < 0)
		length = read_link(DIRECTORY, descriptor, text, size - 1);
	text[MAX(length, 0)] = '\0';
	return length < (long) size - 1;
}

static void write_with_path(enum recorded_type type, unsigned descriptor,
			    enum descriptor_state state, void *caller)
{
	char path[SHORT_PATH], *long_path = NULL;

	if (!read_path(descriptor, path, sizeof(path)) && (long_path = pages_map(PATH_MAX)))
		read_path(descriptor, long_path, PATH_MAX);
	if (descriptor < MOST_DESCRIPTORS)
		set_known(descriptor);
	output_event(&(struct recorded_event){ .type = type,
					       .numbers = { descriptor, state },
					       .text = long_path ?: path },
		     caller);
	if (long_path)
		pages_unmap(long_path, PATH_MAX);
}

void descriptors_note_open(int descriptor, void *caller)
{
	if (descriptor >= 0 && !is_tracers_call(caller) && is_recording())
		write_with_path(RECORDED_FD_OPEN, descriptor, 0, caller);
}

int descriptor_of_stream(FILE *stream)
{
	const int saved_errno = errno, descriptor = stream ? fileno_unlocked(stream) : -1;

	errno = saved_errno;
	return descriptor;
}

bool descriptors_note_close(int descriptor, void *caller)
{
	if (!is_known(descriptor) || !is_recording() || !forget(descriptor))
		return false;
	OUTPUT_NUMBERS(RECORDED_FD_CLOSE, caller, descriptor, 0);
	return true;
}

void descriptors_note_range(unsigned first, unsigned last, void *caller)
{
	for (; first <= last && first < load_relaxed(&known_end); first++)
		descriptors_note_close((int) first, caller);
}

void descriptors_note_result(int descriptor, long result, void *caller)
{
	if (descriptor < 0 || !descriptors_are_on() || is_tracers_call(caller))
		return;
	if ((result < 0 ? errno == EBADF : descriptor >= MOST_DESCRIPTORS) && is_recording())
		OUTPUT_NUMBERS(RECORDED_FD_CLOSE, caller, descriptor, result < 0 ? EBADF : 0);
}

struct descriptor_survey {
	enum descriptor_state state_of_news;
	unsigned next; /* the first number not yet checked; the kernel lists them in order */
};

static void count_absent(struct descriptor_survey *survey, unsigned end)
{
	for (end = MIN(end, load_relaxed(&known_end)); survey->next < end; survey->next++) {
		if (forget(survey->next))
			output_event(
				&(struct recorded_event){
					.type = RECORDED_FD_FOUND,
					.numbers = { survey->next, DESCRIPTOR_CLOSED_UNSEEN },
					.text = "" },
				NULL);
	}
}

static void count_present(long directory, const char *name, long number, void *data)
{
	struct descriptor_survey *survey = data;

	(void) name;
	if (number == directory)
		return;
	count_absent(survey, number);
	survey->next = number + 1;
	if (!is_known(number) &&
	    !lttng_descriptors_hold((int) number, recording_link.pid == starting_pid))
		write_with_path(RECORDED_FD_FOUND, number, survey->state_of_news, NULL);
}

/* If opening the directory fails with EMFILE, every number below the limit is in use. */
static bool count_all_numbers(struct descriptor_survey *survey)
{
	uint64_t limits[2];

	if (system_call(SYS_prlimit64, 0L, (long) RLIMIT_NOFILE, NULL, limits) ||
	    limits[0] > MOST_DESCRIPTORS)
		return false;
	for (long number = 0; number < (long) limits[0]; number++)
		count_present(-1, NULL, number, survey);
	survey->next = UINT_MAX;
	return true;
}

static bool take_survey(enum descriptor_state state_of_news)
{
	struct descriptor_survey survey = { state_of_news, 0 };
	long directory = seccomp_bars_listing()
				 ? -EPERM
				 : system_call(SYS_openat, (long) AT_FDCWD, DIRECTORY,
					       (long) (O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	bool is_whole = directory >= 0 ? numbered_entries_visit(directory, count_present, &survey)
				       : directory == -EMFILE && count_all_numbers(&survey);

	if (directory >= 0)
		system_call(SYS_close, directory);
	if (is_whole)
		count_absent(&survey, UINT_MAX);
	return is_whole;
}

void descriptors_start(void)
{
	const struct shared_state *state = recording_link.state;

	if (!state || !state->wants_descriptors || !write_gate_passes() ||
	    !pages_map_once((void **) &known, MOST_DESCRIPTORS / CHAR_BIT))
		return;
	memset(known, 0, howmany(known_end, WORD_BITS) * sizeof(*known));
	starting_pid = recording_link.pid;
	store_relaxed(&is_on, true);
	OUTPUT_NUMBERS(RECORDED_FD_CHECKED, NULL, false, take_survey(DESCRIPTOR_INHERITED));
}

void descriptors_stop(void)
{
	store_relaxed(&is_on, false);
}

void descriptors_begin_child(void)
{
	if (is_recording())
		take_survey(DESCRIPTOR_INHERITED);
}

void descriptors_check(void)
{
	if (is_recording())
		OUTPUT_NUMBERS(RECORDED_FD_CHECKED, NULL, true,
			       take_survey(DESCRIPTOR_OPENED_UNSEEN));
}
