/* Joins and leaves recordings while the process runs, at record's call. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "common/recording/attach_order.h"
#include "inproc/heap/heap_hooks.h"
#include "inproc/heap/sampler.h"
#include "inproc/output/output.h"
#include "inproc/preload/hooks.h"
#include "inproc/process/seccomp.h"
#include "inproc/process/time/time_recording.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/scan/watch.h"
#include "inproc/ust/lttng.h"

/* A child of a fork in the middle would have half a recording. No event ever takes it. */
static pthread_mutex_t change_lock = PTHREAD_MUTEX_INITIALIZER;

static void begin_change(void)
{
	pthread_mutex_lock(&change_lock);
}

static void end_change(void)
{
	pthread_mutex_unlock(&change_lock);
}

/* Added last, it is taken before the allocator's locks, which a change needs. */
static void hold_off_forks(void)
{
	pthread_atfork(begin_change, end_change, end_change);
}

static void do_nothing(void)
{
}

/*
 * No library may be half loaded while we change references, and glibc offers no way to take the
 * loader's lock. But dlsym holds it while it asks an indirect function for its address.
 */
__attribute__((used)) static void (*install_under_loaders_lock(void))(void)
{
	hooks_install();
	return do_nothing;
}

EXPORT void lttng_ust_callstack_private_install(void)
	__attribute__((ifunc("install_under_loaders_lock")));

static bool install_hooks(void)
{
	void *own =
		hooks_are_missing() ? dlopen(known_modules.own.path, RTLD_NOW | RTLD_NOLOAD) : NULL;

	return !hooks_are_missing() || (own && dlsym(own, "lttng_ust_callstack_private_install"));
}

static void leave(void)
{
	time_recording_stop();
	recording_link_drop();
	heap_hooks_sample(recording_link.is_by_hand ? sampler_interval_of(environ) : 0, true);
	/* A scan needs every block, and must not stop the threads of a process that runs on. */
	watch_give_up();
}

static enum obstacle begin(const struct attach_order *order)
{
	if (!recording_link_switch(order->state_path, order->libraries))
		return OBSTACLE_OUT_OF_REACH;
	heap_hooks_sample(recording_link.state->sample_bytes, true);
	if (!install_hooks())
		return OBSTACLE_CANNOT_REBIND;
	return output_begin_process() ? OBSTACLE_NONE : OBSTACLE_NO_SESSION;
}

static enum obstacle join(const struct attach_order *order)
{
	enum obstacle obstacle;

	/* No event may come before the one that introduces the process, not even one of ours. */
	if (!recording_link.is_by_hand)
		write_gate_close(GATE_SHUT);
	holds_gate = false;
	obstacle = begin(order);
	write_gate_reopen();
	if (obstacle) {
		leave();
		return obstacle;
	}
	if (rebind_has_failed())
		recording_link_report(OBSTACLE_CANNOT_REBIND);
	time_recording_start();
	return OBSTACLE_NONE;
}

static enum obstacle prepare_tracepoints(void)
{
	recording_link.is_attached = true;
	lttng_start();
	return lttng.provider ? OBSTACLE_NONE : OBSTACLE_TRACEPOINTS_UNHEARD;
}

static enum attach_answer obey(struct attach_order *order)
{
	write_gate_notice_fork(false);
	if (write_gate_is_stopped() || seccomp_bars_start()) {
		order->obstacle = OBSTACLE_SECCOMP;
		return ATTACH_FAILED;
	}
	if (recording_link_is_live())
		return ATTACH_BUSY;
	/* The last record may have been killed, or may have been our parent's. */
	if (recording_link.state)
		leave();
	if (order->step == ATTACH_PREPARE_TRACEPOINTS)
		order->obstacle = prepare_tracepoints();
	else if (order->step == ATTACH_JOIN)
		order->obstacle = join(order);
	return order->obstacle ? ATTACH_FAILED : ATTACH_DONE;
}

/* The thread is outside the allocator, the loader and the tracer, and has its signals blocked. */
EXPORT void lttng_ust_callstack_private_attach(struct attach_order *order);
void lttng_ust_callstack_private_attach(struct attach_order *order)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved_errno = errno, cancel_state;

	if (order->version != ATTACH_VERSION) {
		order->answer = ATTACH_OTHER_VERSION;
		return;
	}
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_once(&once, hold_off_forks);
	begin_change();
	order->answer = obey(order);
	end_change();
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}
