/* SPDX-License-Identifier: MIT */
/*
 * What record and one user's processes tell each other, in a file that all of them map. It works
 * where LTTng cannot be reached. Any of those processes can write anything here, so nothing in it
 * may steer another one further than to stop recording, and record reads no setting back.
 */
#ifndef PROTOCOL_CONTROL_SHARED_STATE_H
#define PROTOCOL_CONTROL_SHARED_STATE_H

#include <stdbool.h>
#include <stdint.h>

/* The path of the pool server's socket. Its directory is the private daemon's home. */
#define RECORDING_VARIABLE "LTTNG_CALLSTACK_RECORDING"
/*
 * From one program to the next, which removes it. Three numbers, with colons between: a note's,
 * the handover flags, and how long the LD_PRELOAD entry was before we extended it, or 0.
 */
#define HANDOVER_VARIABLE "LTTNG_CALLSTACK_HANDOVER"

enum {
	RECORDING_STATE_VERSION = 3,
	/* How long an event waits for room. It is then dropped, and no later one waits as long. */
	RECORDING_BLOCKING_MILLISECONDS = 2500,
	RECORDING_NOTES = 4096,
	RECORDING_REGISTRATIONS = 8191,
	RECORDING_COUNTS = 1024,
	RECORDING_EVENT_COUNTERS = 16,
	NO_NOTE = RECORDING_NOTES,
};

/* Why a process is missing from the trace, wholly or in part. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_PRIVILEGED,
	OBSTACLE_STATIC,
	/* With these, the loader would complain of our libraries, or they would do harm. */
	OBSTACLE_FOREIGN,
	OBSTACLE_OTHER_LIBC,
	OBSTACLE_OUT_OF_REACH,
	OBSTACLE_ADDRESS_SPACE,
	OBSTACLE_SECCOMP,
	/* These are found by the process itself. */
	OBSTACLE_SANITIZER,
	OBSTACLE_OTHER_RECORDING,
	OBSTACLE_DESCRIPTORS,
	OBSTACLE_NO_SESSION,
	OBSTACLE_OWN_MALLOC,
	OBSTACLE_HEAP_DESTROYED,
	OBSTACLE_CANNOT_REBIND,
	OBSTACLE_NO_TIMER,
	OBSTACLE_TOO_MANY_THREADS,
	OBSTACLE_USER_CHANGE,
	OBSTACLE_LOADER_BUSY,
	/* These come with lttng-ust, and concern only what is recorded as ordinary events. */
	OBSTACLE_TRACEPOINTS_UNHEARD,
	OBSTACLE_FORK_UNSEEN,
	OBSTACLE_FORK_HANDLER,
	OBSTACLE_TRACER_THREADS,
	OBSTACLE_UNSAFE_MAPPING,
	OBSTACLE_UNTRACKED,
	OBSTACLE_SHARED_DIRECTORY,
	OBSTACLE_BETWEEN_USERS,
	/* These are left beforehand, and are taken away when they have not come true. */
	OBSTACLE_AWAITS_TRACKING, /* only a request to record, and never a hole */
	OBSTACLE_KILLED_WRITER,
	OBSTACLE_SUDDEN_END,
	OBSTACLE_COUNT
};

static inline bool obstacle_bars_preload(enum obstacle obstacle)
{
	return obstacle >= OBSTACLE_FOREIGN && obstacle <= OBSTACLE_SECCOMP;
}

/*
 * Each exec leaves a note, which the new program takes away as it starts. So a note that is left at
 * the end is a hole in the trace, whether or not its obstacle was foreseen.
 */
struct process_note {
	uint32_t is_taken;
	uint32_t obstacle;
	int32_t pid; /* or 0, for a child whose pid was not known yet */
	char program[116];
};

/* What the user should know of a process, though nothing is missing from the trace. */
enum remark {
	REMARK_MEMORY_LIMIT,
	REMARK_LOCKED_TOGETHER,
	REMARK_CHILD_DIED, /* plus the signal's number. The pid is the child's, the program its
			      parent's. */
	REMARK_COUNT = REMARK_CHILD_DIED + 128
};

struct process_remark {
	uint32_t count;
	int32_t pid; /* of the first, or 0 */
	char program[56];
};

struct shared_state {
	uint32_t version;
	uint32_t pool_number;
	uint8_t wants_heap, wants_mappings, wants_scan, wants_descriptors, wants_free_stacks;
	uint8_t wants_tracepoints; /* the program's own */
	uint8_t preloads_lttng;	   /* lttng-ust comes with our libraries */
	uint8_t needs_exact_times; /* the kernel's events are ordered against ours */
	uint8_t is_lossy;
	uint8_t shares_lttngs_buffers; /* with the user's other processes */
	uint32_t depth, unwinder;      /* of the stacks in the pool */
	uint64_t buffer_bytes;	       /* that each process maps */
	uint64_t sample_bytes;	       /* or 0 for every allocation */
	uint64_t min_wait;	       /* in nanoseconds, or 0 for no waits */
	uint32_t cpu_frequency;	       /* in hertz, or 0 for no samples */
	/* record raises it as each part of the trace begins, for those who write ordinary events.
	 */
	uint32_t restatement;
	uint32_t is_over;
	uint32_t next_note __attribute__((aligned(64)));
	uint32_t notes_without_room;
	uint32_t tracking_requests; /* rises after each note of OBSTACLE_AWAITS_TRACKING */
	int32_t stalled_threads;    /* whose last ordinary event has waited in vain */
	uint8_t has_processes, has_ordinary_events;
	/* How many events of the programs' own were begun. Threads spread over the counters. */
	struct {
		uint64_t count;
	} __attribute__((aligned(64))) own_events[RECORDING_EVENT_COUNTERS];
	struct process_note notes[RECORDING_NOTES];
	struct process_remark remarks[REMARK_COUNT];
	/* Of the programs that started the tracer, or that run no code of their own. */
	uint32_t known_execs[RECORDING_COUNTS];
	/* Of those that registered with LTTng: a hash of the name and pid, and below it the time.
	 */
	uint64_t registrations[RECORDING_REGISTRATIONS];
};

/* By the name that the kernel gives a process that runs this path. */
unsigned recording_count_index(const char *path);
void recording_count_exec(struct shared_state *state, const char *path, int change);

/* Returns the note's number, or NO_NOTE. Makes no system call. */
unsigned recording_add_note(struct shared_state *state, enum obstacle obstacle, int pid,
			    const char *program);
void recording_remove_note(struct shared_state *state, unsigned number);
void recording_add_remark(struct shared_state *state, unsigned remark, int pid,
			  const char *program);

#endif
