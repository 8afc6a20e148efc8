#include "inproc/preload/attach.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include "inproc/heap/heap_hooks.h"
#include "inproc/heap/packing.h"
#include "inproc/heap/sampler.h"
#include "inproc/process/channel_guard.h"
#include "inproc/process/process_hooks.h"
#include "inproc/process/seccomp.h"
#include "inproc/process/time/time_recording.h"
#include "inproc/process/write_gate.h"
#include "inproc/provider/announce_api.h"
#include "inproc/scan/watch.h"
#include "inproc/ust/invitation.h"
#include "inproc/ust/registration.h"
#include "inproc/ust/tracer_descriptors.h"
#include "inproc/ust/tracer_variables.h"

struct installed_hooks installed_hooks;

/* A child of a fork in the middle would have half a session. No event ever takes it. */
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

static void leave(void)
{
	time_recording_stop();
	recording_link_drop();
	heap_hooks_sample(0, true);
	tracer_descriptors_distrust(true);
	process_restart_tracer();
	tracer_descriptors_distrust(false);
}

static enum obstacle register_with_daemon(const struct attach_order *order)
{
	if (!recording_link_switch(order->state_path, order->libraries))
		return OBSTACLE_OUT_OF_REACH;
	write_gate_follow_link();
	tracer_variables_follow_link();
	registration_prepare();
	process_restart_tracer();
	return registration_finish();
}

static enum obstacle join(const struct attach_order *order)
{
	enum obstacle obstacle;

	/* No event may come before the one that introduces the process, not even lttng-ust's
	 * malloc. */
	write_gate_close(GATE_SHUT);
	holds_gate = false;
	obstacle = register_with_daemon(order);
	holds_gate = true;
	if (!obstacle) {
		channel_guard_install(lttng_ust_callstack_private_process_tracepoint());
		lttng_ust_callstack_private_begin_late();
		heap_hooks_sample(order->sample_bytes, true);
		if (!lttng_ust_callstack_private_announce(true, true))
			obstacle = OBSTACLE_NO_SESSION;
	}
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

static enum attach_answer obey_without_threads(struct attach_order *order)
{
	if (packing.view.pool || is_watching() || !process_can_restart_tracer())
		return ATTACH_UNPREPARED;
	/* The last record may have been killed, or may have been our parent's. */
	if (recording_link.state)
		leave();
	if (!order->leaves)
		order->obstacle = join(order);
	return order->obstacle ? ATTACH_FAILED : ATTACH_DONE;
}

static enum attach_answer obey_with_threads(const struct attach_order *order)
{
	if (order->leaves) {
		invitation_withdraw();
		heap_hooks_sample(sampler_interval_of(environ), true);
		return ATTACH_DONE;
	}
	lttng_ust_callstack_private_begin_late();
	heap_hooks_sample(order->sample_bytes, true);
	invitation_extend(order->state_path, (void *) (uintptr_t) order->wait_page);
	return ATTACH_INVITED;
}

static enum attach_answer obey(struct attach_order *order)
{
	write_gate_notice_fork(false);
	if (write_gate_is_stopped() || seccomp_bars_start()) {
		order->obstacle = OBSTACLE_SECCOMP;
		return ATTACH_FAILED;
	}
	if (recording_link_is_live() || (!order->leaves && invitation_stands()))
		return ATTACH_BUSY;
	if ((order->wants_heap && !installed_hooks.has_heap) ||
	    (order->wants_mappings && !installed_hooks.has_mappings))
		return ATTACH_UNPREPARED;
	if (order->wants_cpu && !installed_hooks.owns_registration)
		return ATTACH_CANNOT_SAMPLE;
	return installed_hooks.owns_registration ? obey_without_threads(order)
						 : obey_with_threads(order);
}

EXPORT void lttng_ust_callstack_private_attach(struct attach_order *order)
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
	/* lttng-ust looks for symbols that are not there. The second call frees the message. */
	dlerror();
	dlerror();
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}
