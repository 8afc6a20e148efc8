/*
 * The program that writes to a recording's trace for record, which has no lttng-ust of its own. Its
 * standard input is a socket, on which it says that it is ready. With --compact it then sweeps the
 * chunks until a message or the end comes. Each message is a gap, for a trace that goes to a relay
 * and so can have no marks: 0 or 1 for is_whole_process, the cause, a NUL and the cure.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "inproc/packer/packed_events.h"
#include "inproc/packer/sweep.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/support/ticks.h"
#include "inproc/ust/recording_link.h"
#include "inproc/ust/registration.h"
#include "inproc/ust/tracer_descriptors.h"
#include "inproc/ust/tracer_variables.h"

enum {
	SWEEP_MILLISECONDS = 10,
	/* The clock is steered by at most 0.05%, and the measuring is good to 0.1%. */
	TICK_MARGIN_DIVISOR = 128,
	MEASURING_NANOSECONDS = 1000 * 1000,
};

static uint64_t first_ticks, first_nanoseconds;

/* Before lttng-ust's constructor, so that it joins the session as the recorded programs do. */
static void prepare(int count, char **arguments, char **environment)
{
	(void) count, (void) arguments;
	first_ticks = processor_ticks();
	first_nanoseconds = monotonic_nanoseconds();
	environ = environment;
	recording_link_open(environment);
	known_modules_find();
	tracer_variables_install();
	tracer_descriptors_install();
	registration_install();
}

__attribute__((section(".preinit_array"), used)) static __typeof__(&prepare) prepare_first =
	prepare;

/* The kernel chooses them only if they run evenly, and alike on all processors. */
static bool is_clock_made_of_ticks(void)
{
	int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
			O_RDONLY | O_CLOEXEC);
	char name[8] = "";

	if (file < 0)
		return false;
	if (read(file, name, sizeof(name) - 1) < 0)
		*name = '\0';
	close(file);
	return first_ticks && !strcmp(name, "tsc\n");
}

/* The ticks are read outside the clock at both ends, so any delay makes the result lower. */
static uint32_t measure_ticks(void)
{
	uint64_t nanoseconds, scale;

	if (!is_clock_made_of_ticks())
		return 0;
	while ((nanoseconds = monotonic_nanoseconds() - first_nanoseconds) < MEASURING_NANOSECONDS)
		continue;
	scale = (nanoseconds << TICK_SCALE_SHIFT) / (processor_ticks() - first_ticks);
	return scale - scale / TICK_MARGIN_DIVISOR;
}

static void tell_gaps(void)
{
	char message[4096];

	for (ssize_t size; (size = recv(STDIN_FILENO, message, sizeof(message) - 2, 0)) > 0;) {
		const char *cause = message + 1;

		message[size] = message[size + 1] = '\0';
		lttng_ust_tracepoint(lttng_ust_callstack_packed, gap, *message == '1', cause,
				     cause + strlen(cause) + 1);
	}
}

int main(void)
{
	struct recording_state *state = recording_link.state;
	struct chunk_pool_view view = { 0 };

	if (registration_finish() || !state ||
	    !lttng_ust_tracepoint_enabled(lttng_ust_callstack_packed, gap) ||
	    (state->is_compact && !chunk_pool_map(&view, recording_link_path())))
		return 1;
	/* We are no descendant of the command's. */
	recording_count_exec(state, recording_link.program, -1);
	if (view.pool) {
		view.pool->ticks_to_nanoseconds = measure_ticks();
		sweep_init();
	}
	send(STDIN_FILENO, "", 1, MSG_NOSIGNAL);
	for (bool is_last = !view.pool; !is_last;) {
		is_last = poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, SWEEP_MILLISECONDS) >
			  0;
		sweep(&view);
	}
	tell_gaps();
	/* If record was killed, nobody else will tell the threads that wait for a chunk. */
	store_relaxed(&state->is_over, true);
	_exit(0);
}
