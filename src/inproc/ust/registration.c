#include "inproc/ust/registration.h"

#include <fcntl.h>
#include <lttng/ust-events.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/socket.h>
#include <ucontext.h>

#include "common/base/compiler.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/support/system.h"
#include "inproc/ust/recording_link.h"
#include "inproc/ust/tracer_descriptors.h"

enum {
	COMMAND_SOCKET,
	NOTIFY_SOCKET,
	SOCKET_COUNT,
	/* A busy machine can keep the daemon from answering for seconds. */
	ANSWER_MILLISECONDS = 30000,
	/* The program's own may be too small. */
	LISTENER_STACK_SIZE = 1 << 20,
};

static enum {
	BEFORE_LISTENING,
	LISTENING,
	LISTENER_IS_DONE,
	FINISHED,
} phase;

static ucontext_t out_of_listener;
static void *(*listener)(void *), *listener_argument, *listener_stack;
static enum obstacle failure;
static int sockets[SOCKET_COUNT] = { -1, -1 }, connections, wait_pipe = -1;

static const int32_t daemon_is_up = 1;

/* Processes that are forks of one another share the socket on which new probes are declared. */
static struct conversation {
	pthread_mutex_t lock;
	bool is_broken;
} * conversation;

HOOKED(lttng_ust_probe_register);

static void fail(int error)
{
	if (!failure)
		failure = error == EMFILE || error == ENFILE ? OBSTACLE_DESCRIPTORS
			  : error == ENOMEM		     ? OBSTACLE_ADDRESS_SPACE
							     : OBSTACLE_NO_SESSION;
}

/*
 * lttng-ust wants a file on which to wait for each daemon. It would make one in /dev/shm for good,
 * where it can keep another user from tracing. The root daemon's is refused, so that we stay out of
 * its sessions. The other must be the user's and have four bytes to read, which a pipe has too.
 */
static int hook_shm_open(const char *name, int flags, mode_t mode)
{
	const char *dash = strrchr(name, '-');
	const int32_t is_up = 1;
	int ends[2];

	(void) flags, (void) mode;
	if (listener_stack && phase == BEFORE_LISTENING && dash && dash[-1] >= '0' &&
	    dash[-1] <= '9') {
		if (!pipe2(ends, O_CLOEXEC)) {
			system_call(SYS_write, ends[1], &is_up, sizeof(is_up));
			system_call(SYS_close, ends[1]);
			return wait_pipe = ends[0];
		}
		fail(errno);
	}
	errno = EACCES;
	return -1;
}

/* Filling in the page tables of every buffer would be most of a short process's cost. */
static void *hook_mmap64(void *address, size_t size, int protection, int flags, int file,
			 off64_t offset)
{
	void *mapped;

	if (wait_pipe >= 0 && protection == PROT_READ) {
		wait_pipe = -1;
		return (void *) &daemon_is_up;
	}
	mapped = mmap64(address, size, protection, flags & ~MAP_POPULATE, file, offset);
	if (mapped == MAP_FAILED)
		fail(errno);
	return mapped;
}

static void *hook_mmap(void *address, size_t size, int protection, int flags, int file, long offset)
{
	return hook_mmap64(address, size, protection, flags, file, offset);
}

static int hook_munmap(void *address, size_t size)
{
	return address == &daemon_is_up ? 0 : munmap(address, size);
}

static void run_listener(void)
{
	listener(listener_argument);
}

static NOINLINE void listen_on(void *stack)
{
	ucontext_t listening;

	getcontext(&listening);
	listening.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = LISTENER_STACK_SIZE };
	listening.uc_link = &out_of_listener;
	makecontext(&listening, run_listener, 0);
	swapcontext(&out_of_listener, &listening);
}

static int hook_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			       void *(*run)(void *), void *argument)
{
	if (phase != BEFORE_LISTENING)
		return pthread_create(thread, attributes, run, argument);
	phase = LISTENING;
	listener = run;
	listener_argument = argument;
	listen_on(listener_stack);
	phase = FINISHED;
	return 0;
}

static int hook_pthread_setname_np(pthread_t thread, const char *name)
{
	(void) thread, (void) name;
	return 0;
}

/* The listener connects again after any error, for ever. */
static int hook_socket(int domain, int type, int protocol)
{
	int made = -1;

	errno = ECONNREFUSED;
	if (connections++ < SOCKET_COUNT)
		made = socket(domain, type, protocol);
	if (made < 0)
		fail(errno);
	return made;
}

static int hook_sem_post(sem_t *semaphore)
{
	if (phase == LISTENING)
		phase = LISTENER_IS_DONE;
	return sem_post(semaphore);
}

static unsigned hook_sleep(unsigned seconds)
{
	if (phase != LISTENER_IS_DONE)
		return sleep(seconds);
	fail(ECONNREFUSED);
	return setcontext(&out_of_listener);
}

static bool is_cut_off(int socket)
{
	return phase == FINISHED && (failure || tracer_descriptor_is_lost(socket) ||
				     (conversation && conversation->is_broken));
}

static ssize_t hook_sendmsg(int socket, const struct msghdr *message, int flags)
{
	ssize_t sent = -1;

	if (phase != FINISHED) {
		if (sockets[COMMAND_SOCKET] < 0)
			sockets[COMMAND_SOCKET] = socket;
		else if (socket != sockets[COMMAND_SOCKET])
			sockets[NOTIFY_SOCKET] = socket;
		/* This is a command's answer, so a stream that came with it has been mapped. */
		tracer_descriptors_close_files();
	}
	errno = EPIPE;
	if (!is_cut_off(socket))
		sent = sendmsg(socket, message, flags);
	if (sent < 0 && phase == FINISHED && !failure)
		recording_link_report(OBSTACLE_LATE_PROBES);
	return sent;
}

static ssize_t hook_recvmsg(int socket, struct msghdr *message, int flags)
{
	ssize_t received;

	if (phase == LISTENER_IS_DONE && socket == sockets[COMMAND_SOCKET])
		setcontext(&out_of_listener);
	if (phase == LISTENING &&
	    !poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, ANSWER_MILLISECONDS))
		received = 0;
	else
		received = recvmsg(socket, message, flags);
	if (phase == FINISHED && (!received || (received < 0 && errno != EINTR)))
		recording_link_report(OBSTACLE_LATE_PROBES);
	else if (received > 0 && (message->msg_flags & MSG_CTRUNC))
		fail(EMFILE);
	return received;
}

/* A writer sleeps here while the buffers are full. No listener would tell it that nobody reads. */
static int hook_poll(struct pollfd *events, nfds_t count, int milliseconds)
{
	struct pollfd daemon = { sockets[NOTIFY_SOCKET], 0, 0 };
	struct recording_state *state = recording_link.state;
	int saved_errno = errno;

	if (count || !state || phase != FINISHED)
		return poll(events, count, milliseconds);
	if (load_relaxed(&state->is_over))
		return 0;
	if (!is_tracer_descriptor(daemon.fd))
		daemon.fd = -1;
	if (syscall(SYS_ppoll, &daemon, 1L,
		    (long[]){ milliseconds / 1000, milliseconds % 1000 * 1000000L }, NULL, 0L) > 0)
		store_relaxed(&state->is_over, true);
	errno = saved_errno;
	return 0;
}

static struct lttng_ust_registered_probe *
hook_lttng_ust_probe_register(const struct lttng_ust_probe_desc *probe)
{
	struct lttng_ust_registered_probe *registered;

	if (pthread_mutex_lock(&conversation->lock) == EOWNERDEAD) {
		conversation->is_broken = true;
		pthread_mutex_consistent(&conversation->lock);
	}
	registered = real_lttng_ust_probe_register(probe);
	pthread_mutex_unlock(&conversation->lock);
	return registered;
}

static void share_conversation(void)
{
	static const struct hook hooks[] = { HOOK(lttng_ust_probe_register), { 0 } };
	void *page = mmap(NULL, sizeof(*conversation), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pthread_mutexattr_t attributes;

	if (page == MAP_FAILED) {
		fail(errno);
		return;
	}
	conversation = page;
	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&conversation->lock, &attributes);
	rebind_definitions(&known_modules.ust, hooks);
	dynamic_module_protect(&known_modules.ust);
}

void registration_prepare(void)
{
	failure = OBSTACLE_NONE;
	connections = 0;
	sockets[COMMAND_SOCKET] = sockets[NOTIFY_SOCKET] = -1;
	phase = BEFORE_LISTENING;
	if (recording_link.state && !(listener_stack = pages_map(LISTENER_STACK_SIZE)))
		fail(ENOMEM);
}

void registration_install(void)
{
	static const struct hook hooks[] = {
		REPLACEMENT(shm_open),
		REPLACEMENT(mmap),
		REPLACEMENT(mmap64),
		REPLACEMENT(munmap),
		REPLACEMENT(pthread_create),
		REPLACEMENT(pthread_setname_np),
		REPLACEMENT(socket),
		REPLACEMENT(sem_post),
		REPLACEMENT(sleep),
		REPLACEMENT(sendmsg),
		REPLACEMENT(recvmsg),
		REPLACEMENT(poll),
		{ 0 },
	};

	registration_prepare();
	rebind_imports(&known_modules.ust, hooks);
}

enum obstacle registration_finish(void)
{
	phase = FINISHED;
	if (listener_stack)
		pages_unmap(listener_stack, LISTENER_STACK_SIZE);
	listener_stack = NULL;
	if (!recording_link.state)
		return OBSTACLE_NONE;
	if (conversation)
		conversation->is_broken = false;
	else
		share_conversation();
	if (failure) {
		tracer_descriptors_close_all();
		return failure;
	}
	/*
	 * The daemon's later commands now fail at once. The socket stays open, because from LTTng
	 * 2.15 on its closing means that no event of this process can still be under way.
	 */
	shutdown(sockets[COMMAND_SOCKET], SHUT_RD);
	return OBSTACLE_NONE;
}
