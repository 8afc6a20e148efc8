/* SPDX-License-Identifier: MIT */
/* Starts the recorder or the preload library, before any other code of the process runs. */
#include <errno.h>
#include <unistd.h>

#include "common/format/tracer_library.h"
#include "recorder/hooks/descriptors/descriptors.h"
#include "recorder/hooks/heap/allocators.h"
#include "recorder/hooks/heap/heap_hooks.h"
#include "recorder/hooks/heap/sampler.h"
#include "recorder/hooks/process/memory_locking.h"
#include "recorder/hooks/process/page_list_events.h"
#include "recorder/hooks/process/process_hooks.h"
#include "recorder/hooks/process/virtual_size.h"
#include "recorder/hooks/time/time_recording.h"
#include "recorder/link/own_memory.h"
#include "recorder/output/output.h"
#include "recorder/preload/hooks.h"
#include "recorder/preload/sanitizer.h"
#include "recorder/rebind/known_modules.h"
#include "recorder/ust/lttng.h"
#include "recorder/ust/lttng_descriptors.h"

typedef void constructor(int count, char **arguments, char **environment);

extern HIDDEN const ElfW(Ehdr) __ehdr_start;
/* The address at which the kernel has put argc. The argv array follows. */
extern void *__libc_stack_end;
/* Only the recorder defines this symbol, so the preload library can detect the recorder. */
extern const char lttng_ust_callstack_private_recorder __attribute__((weak, visibility("default")));

/* Runs libc's constructors, which set environ. It does no harm that the loader runs them again. */
static void start_libc(int count, char **arguments, char **environment)
{
	const struct dynamic_module *libc = &known_modules.libc;
	const ElfW(Dyn) *size = dynamic_entry(libc, DT_INIT_ARRAYSZ);
	constructor *first = dynamic_pointer(libc, DT_INIT);
	constructor *const *others = dynamic_pointer(libc, DT_INIT_ARRAY);

	if (first)
		first(count, arguments, environment);
	for (size_t i = 0; size && i < size->d_un.d_val / sizeof(*others); i++)
		others[i](count, arguments, environment);
}

static void begin_recording(void)
{
	const struct shared_state *state = recording_link.state;
	int saved_errno = errno;

	if (!output_begin_process())
		recording_link_report(lttng_descriptors_are_short() ? OBSTACLE_DESCRIPTORS
								    : OBSTACLE_NO_SESSION);
	lttng_check_session();
	heap_hooks_sample(state ? state->sample_bytes : sampler_interval_of(environ), false);
	write_gate_reopen();
	hooks_install();
	if (rebind_has_failed())
		recording_link_report(OBSTACLE_CANNOT_REBIND);
	descriptors_start();
	time_recording_start();
	virtual_size_begin();
	page_list_events_begin();
	limits_notice();
	errno = saved_errno;
}

/* dl_iterate_phdr lists a preloaded library before the loader, and a dlopened library after it. */
static int look_for_loader_first(struct dl_phdr_info *info, size_t size, void *ret_is_first)
{
	const ElfW(Ehdr) *own = &__ehdr_start;

	(void) size;
	*(bool *) ret_is_first = info->dlpi_addr && info->dlpi_addr == _r_debug.r_ldbase;
	return *(bool *) ret_is_first || info->dlpi_addr == (uintptr_t) own ||
	       (output_fires_tracepoints &&
		string_after(string_base_name(info->dlpi_name), ALLOC_LIBRARY));
}

static bool was_opened_late(void)
{
	bool is_loader_first = false;

	if (environ)
		dl_iterate_phdr(look_for_loader_first, &is_loader_first);
	return is_loader_first;
}

static void open_late(void)
{
	own_memory_find_out_locking();
	recording_link_open_late();
}

/* Our DT_INIT function. The library is linked with -z initfirst, so that this runs first. */
void preload_start(int count, char **arguments, char **environment);
void preload_start(int count, char **arguments, char **environment)
{
	static bool has_run;
	int saved_errno = errno;

	if (has_run)
		return;
	has_run = true;
	page_source = &own_memory;
	if (was_opened_late())
		open_late();
	/* The user has preloaded this library, and record has added the recorder. */
	else if (output_fires_tracepoints && &lttng_ust_callstack_private_recorder)
		return;
	else
		recording_link_open(environment, output_fires_tracepoints);
	if (sanitizer_is_present() && recording_link.is_under_record) {
		recording_link_report(OBSTACLE_SANITIZER);
		sanitizer_run_without_tracer(arguments ?: (char **) __libc_stack_end + 1,
					     environment);
	}
	known_modules_find();
	if (!environ)
		start_libc(count, arguments, environment);
	exit_prepare();
	write_gate_init(process_begin_child);
	if (recording_link.state && recording_link.state->wants_scan)
		hooks_install_for_scan();
	if (!recording_link.is_late)
		allocators_lead_loader_past_wrapper();
	if (!recording_link.is_late || output_fires_tracepoints)
		lttng_start();
	if (recording_link.state && recording_link.state->preloads_lttng)
		memory_locking_note_lttng();
	output_start(recording_link.is_late ? NULL : begin_recording);
	errno = saved_errno;
}

/*
 * The loader honours -z initfirst for one library only, and libpthread used it until glibc 2.34.
 * But each library's _init calls __gmon_start__, if that is defined, before its constructors run.
 */
EXPORT void __gmon_start__(void);
void __gmon_start__(void)
{
	int saved_errno = errno;

	if (environ)
		preload_start(0, NULL, environ);
	lttng_notice_library(CALLER());
	errno = saved_errno;
}
