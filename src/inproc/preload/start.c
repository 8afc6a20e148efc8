/* What the preload library does before any other code of the process has run. */
#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#include "inproc/heap/allocators.h"
#include "inproc/heap/packing.h"
#include "inproc/interpose/tracer_modules.h"
#include "inproc/preload/attach.h"
#include "inproc/preload/sanitizer.h"
#include "inproc/process/process_hooks.h"
#include "inproc/process/time/time_recording.h"
#include "inproc/process/write_gate.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/scan/watch.h"
#include "inproc/ust/late_tls.h"
#include "inproc/ust/registration.h"
#include "inproc/ust/tracer_descriptors.h"
#include "inproc/ust/tracer_signals.h"
#include "inproc/ust/tracer_start.h"
#include "inproc/ust/tracer_tls.h"
#include "inproc/ust/tracer_variables.h"

extern HIDDEN const ElfW(Ehdr) __ehdr_start;

/* Returns why the process is not recorded, if it should be. */
static enum obstacle start_tracer(const struct start_arguments *with)
{
	bool joins_recording = recording_link.is_under_record && !tracer_has_started();
	enum obstacle obstacle = OBSTACLE_NONE;

	if (!tracer_has_started()) {
		tracer_variables_install();
		tracer_descriptors_install();
	}
	if (joins_recording)
		registration_install();
	installed_hooks.owns_registration = joins_recording;
	if (!recording_link.is_late) {
		tracer_tls_install();
	} else if (joins_recording) {
		tracer_signals_install();
		late_tls_install();
	}
	fork_prepare(joins_recording);
	tracer_start(with);
	/* lttng-ust looks for symbols that are not there. The second call frees the message. */
	dlerror();
	dlerror();
	if (joins_recording)
		obstacle = registration_finish();
	if (!process_begin() && !obstacle)
		obstacle = OBSTACLE_NO_SESSION;
	return obstacle;
}

/* Our own calls, and the tracer's, stay with the originals. Its blocks are still recorded. */
static void follow_definitions(struct dynamic_module *module, void *spares_tracer)
{
	if (module->start != known_modules.own.start &&
	    !(spares_tracer && is_tracer_module(module)))
		rebind_references(module);
}

static bool wants_scan(void)
{
	return recording_link.state && recording_link.state->wants_scan;
}

/* The tracer's first allocation starts the allocator, whose mappings the scan must know. */
static void hook_for_scan(void)
{
	size_t count;

	tracer_modules(&count);
	watch_begin();
	rebind_definitions(&known_modules.libc, mapping_hooks);
	rebind_definitions(&known_modules.libc, exit_hooks_for_scan);
	dynamic_module_protect(&known_modules.libc);
	dynamic_modules_visit(break_hooks_install, NULL);
	dynamic_modules_visit(follow_definitions, &known_modules);
}

/* An event may then allocate, so none may come from inside the loader or the allocator. */
static bool does_loader_keep_tls(void)
{
	return recording_link.is_late && !installed_hooks.owns_registration;
}

static bool wants_mappings(void)
{
	if (recording_link.is_late)
		return !does_loader_keep_tls();
	return !recording_link.is_under_record || mappings_are_recorded();
}

static bool wants_heap(void)
{
	if (recording_link.state)
		return recording_link.state->wants_heap;
	return recording_link.is_late || !recording_link.is_under_record;
}

static void hook_heap(void)
{
	allocators_hook();
	dynamic_modules_visit(follow_definitions, NULL);
	installed_hooks.has_heap = true;
	if (does_loader_keep_tls())
		return;
	rebind_loader_variables(&known_modules.loader);
	dynamic_module_protect(&known_modules.loader);
}

static void hook_process(void)
{
	const struct hook *const lists[] = { fork_hooks,  exit_hooks,	     exec_hooks,
					     close_hooks, system_call_hooks, thread_hooks };
	struct dynamic_module *libc = &known_modules.libc;
	size_t count;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		rebind_definitions(libc, lists[i]);
	if (!recording_link.is_under_record)
		rebind_definitions(libc, credential_hooks);
	if (!wants_scan() && wants_mappings()) {
		installed_hooks.has_mappings = true;
		tracer_modules(&count);
		rebind_definitions(libc, mapping_hooks);
	}
	time_recording_hook(libc);
	dynamic_module_protect(libc);
	rebind_definitions(&known_modules.ust, ust_fork_hooks);
	dynamic_module_protect(&known_modules.ust);
	dynamic_modules_visit(follow_definitions, &known_modules);
}

/* The loader lists a preload before itself, and what is opened later after. */
static int look_for_loader_first(struct dl_phdr_info *info, size_t size, void *ret_is_first)
{
	const ElfW(Ehdr) *own = &__ehdr_start;

	(void) size;
	*(bool *) ret_is_first = info->dlpi_addr && info->dlpi_addr == _r_debug.r_ldbase;
	return *(bool *) ret_is_first || info->dlpi_addr == (uintptr_t) own;
}

static bool was_opened_late(void)
{
	bool is_loader_first = false;

	if (environ)
		dl_iterate_phdr(look_for_loader_first, &is_loader_first);
	return is_loader_first;
}

/* Our DT_INIT. The library is marked to be started first. */
void preload_start(int count, char **arguments, char **environment);
void preload_start(int count, char **arguments, char **environment)
{
	const struct start_arguments with = { count, arguments, environment };
	static bool has_run;
	int saved_errno = errno;
	enum obstacle obstacle;

	if (has_run)
		return;
	has_run = true;
	/* The loader then holds its lock, so this is the time to hook all that may be wanted. */
	if (was_opened_late())
		recording_link_open_late(!tracer_has_started());
	else
		recording_link_open(environment);
	if (sanitizer_is_present() && recording_link.is_under_record) {
		recording_link_report(OBSTACLE_SANITIZER);
		if (arguments)
			sanitizer_run_without_tracer(arguments, environment);
	}
	known_modules_find();
	if (!environ)
		tracer_start_libc(&with);
	exit_prepare();
	if (wants_scan())
		hook_for_scan();
	obstacle = start_tracer(&with);
	if (!obstacle && recording_link.state && recording_link.state->is_compact)
		obstacle = packing_start();
	if (obstacle)
		recording_link_report(obstacle);
	if (wants_heap())
		hook_heap();
	hook_process();
	if (rebind_has_failed())
		recording_link_report(OBSTACLE_CANNOT_REBIND);
	if (!obstacle)
		time_recording_start();
	tracer_start_shared_libraries(&with);
	errno = saved_errno;
}

/*
 * The loader honours that mark for one library only, and libpthread had it until glibc 2.34. But
 * every library calls this, if there is one, just before its constructors.
 */
EXPORT void __gmon_start__(void);
void __gmon_start__(void)
{
	if (environ)
		preload_start(0, NULL, environ);
}
