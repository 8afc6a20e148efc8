/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/obstacles.h"

/* clang-format off */
static const struct obstacle_text texts[OBSTACLE_COUNT] = {
	[OBSTACLE_NONE] = {
		"was started, but never loaded the tracer, or lacked the two free file descriptors that it needs to join the recording",
		"Unless it was killed as it started, check it with: lttng-callstack doctor PROGRAM", true },
	[OBSTACLE_PRIVILEGED] = {
		"is setuid or setgid or has file capabilities, and the loader ignores LD_PRELOAD for a program that gains rights",
		"Record a plain copy, without those bits or capabilities, as the user that it needs to run as.", true },
	[OBSTACLE_STATIC] = {
		"is statically linked, so no library can be preloaded into it",
		"Link it without -static.", true },
	[OBSTACLE_FOREIGN] = {
		"is for another processor or word size, and cannot load our libraries",
		"Build it for this machine, or use a lttng-callstack that is built for the same processor and word size as the program.", true },
	[OBSTACLE_OTHER_LIBC] = {
		"does not use glibc, and cannot load our libraries",
		"Build it against glibc.", true },
	[OBSTACLE_OUT_OF_REACH] = {
		"was started in a sandbox, in a chroot or as a user that cannot open our libraries or /dev/shm",
		"Install lttng-callstack where every user can read it, or run it inside the sandbox.", true },
	[OBSTACLE_ADDRESS_SPACE] = {
		"has too low a limit on its address space to map the buffers",
		"Raise ulimit -v and -d, or record with a smaller --buffer-size.", true },
	[OBSTACLE_SECCOMP] = {
		"is under a seccomp filter that forbids system calls of the tracer's, and was not recorded from then on",
		"Turn its sandbox off while you record.", false },
	[OBSTACLE_SANITIZER] = {
		"is built with AddressSanitizer, ThreadSanitizer or a similar sanitizer, which must own the heap, so it and its children run unrecorded",
		"Build it without -fsanitize=address, thread, memory or leak.", true },
	[OBSTACLE_OTHER_RECORDING] = {
		"belongs to another recording that was started inside this one",
		"Look in that recording's trace.", true },
	[OBSTACLE_DESCRIPTORS] = {
		"had too few descriptors left to join the recording",
		"Raise ulimit -n.", true },
	[OBSTACLE_NO_SESSION] = {
		"loaded the tracer, but LTTng's daemon did not let it join the recording",
		"Check the installation, and the room in /dev/shm: lttng-callstack doctor", true },
	[OBSTACLE_OWN_MALLOC] = {
		"has its own built-in malloc, whose heap cannot be seen",
		"Link the allocator as a shared library, or report its blocks through <lttng/ust-callstack.h> (man 3 lttng-ust-callstack).", true },
	[OBSTACLE_HEAP_DESTROYED] = {
		"freed a whole heap with mi_heap_destroy, so that heap's blocks look leaked",
		"Leave the stacks that allocate from it out with --ignore.", false },
	[OBSTACLE_CANNOT_REBIND] = {
		"would not let all of its allocator's functions be redirected, so calls are missing",
		"Turn off what forbids writable code, such as systemd's MemoryDenyWriteExecute.", false },
	[OBSTACLE_NO_TIMER] = {
		"could get neither a perf event nor a timer for a thread, whose CPU time has no stacks",
		"Raise ulimit -i.", false },
	[OBSTACLE_TOO_MANY_THREADS] = {
		"had no room to follow the time of all its threads",
		"Record it with fewer than 32,768 threads, and with no tight limit on its address space.", false },
	[OBSTACLE_USER_CHANGE] = {
		"became another user, and could not go on with that user's buffers, so its later events are missing",
		"Let it have two free file descriptors and use Unix sockets as it changes user, or record it as that user.", false },
	[OBSTACLE_LOADER_BUSY] = {
		"was in the middle of a fork for seconds",
		"Try again, or start it under record.", true },
	[OBSTACLE_TRACEPOINTS_UNHEARD] = {
		"has lttng-ust, which did not join the recording, so its own tracepoints are missing",
		"Check the room in /dev/shm and ulimit -n. If it loads lttng-ust late, record it again once it has.", false },
	[OBSTACLE_FORK_UNSEEN] = {
		"was made by _Fork, clone or a system call, or under a seccomp filter, so lttng-ust took it for its parent, and its ordinary events are missing or are its parent's",
		"Make it with fork. Without --no-compact, only its own tracepoints are affected.", false },
	[OBSTACLE_FORK_HANDLER] = {
		"had events while fork handlers ran, when lttng-ust was not ready for them, and those are missing or are its parent's",
		"Fire no tracepoint in a fork handler. Without --no-compact, only its own tracepoints are affected.", false },
	[OBSTACLE_TRACER_THREADS] = {
		"needed to be single-threaded, to enter a namespace or to end, but recording gave it lttng-ust's threads",
		"Record without --no-compact, --locks and --functions. If it has tracepoints of its own, give --heap to leave them out.", false },
	[OBSTACLE_UNSAFE_MAPPING] = {
		"mapped memory inside its allocator before lttng-ust was ready in that thread, and that mapping is missing",
		"Record without --no-compact and the options that imply it.", false },
	[OBSTACLE_UNTRACKED] = {
		"was forked while record did not answer, so its first ordinary events are missing",
		"Record again.", false },
	[OBSTACLE_SHARED_DIRECTORY] = {
		"ran itself again so often that LTTng may have written the ordinary events of two runs to the same files",
		"Record one run at a time.", false },
	[OBSTACLE_BETWEEN_USERS] = {
		"became another user while it had other threads, whose ordinary events are missing while it switched to that user's buffers",
		"Record without --snapshot and --lossy, so that each process keeps buffers of its own.", false },
	[OBSTACLE_KILLED_WRITER] = {
		"was killed by a signal, or ended without libc's exit as Go programs do, and LTTng loses the last ordinary events of a process that dies in the middle of one",
		"Record without --no-compact and the options that imply it, so that a kill loses nothing.", false },
	[OBSTACLE_SUDDEN_END] = {
		"ended suddenly, and not all of its last tracepoints are known to have reached the trace",
		"Let it end through exit. The other events are complete.", false },
};
/* clang-format on */

const struct obstacle_text *obstacle_text(unsigned obstacle)
{
	return &texts[obstacle < OBSTACLE_COUNT && texts[obstacle].cause ? obstacle
									 : OBSTACLE_NONE];
}
