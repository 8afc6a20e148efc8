/* SPDX-License-Identifier: MIT */
/*
 * The state that record shares with the recorded processes of one user, at the start of the shared
 * file. record writes the settings here, and the processes report what they could not record. This
 * works even in a process that cannot reach LTTng.
 *
 * Any of those processes can write anything here. So no value may have a worse effect on another
 * process than to stop its recording, and record never reads a setting back.
 *
 * An "ordinary event" is one that lttng-ust writes for a single tracepoint, as opposed to the
 * records that go through the pool and the packer.
 */
#ifndef PROTOCOL_CONTROL_SHARED_STATE_H
#define PROTOCOL_CONTROL_SHARED_STATE_H

#include <stdbool.h>
#include <stdint.h>

/* Holds the path of the pool server's socket, which lies in the private daemon's LTTNG_HOME. */
#define RECORDING_VARIABLE "LTTNG_CALLSTACK_RECORDING"
/*
 * A process sets this variable for the program that it execs, and that program removes it. The
 * value is "NOTE:FLAGS:LENGTH": the number of the exec's note, the bits of enum handover_flag, and
 * the length of the LD_PRELOAD entry before we extended it, or 0 if we did not.
 */
#define HANDOVER_VARIABLE "LTTNG_CALLSTACK_HANDOVER"

enum {
	RECORDING_STATE_VERSION = 3,
	/*
	 * How long an event waits for buffer space. After that it is dropped, and later events do
	 * not wait as long.
	 */
	RECORDING_BLOCKING_MILLISECONDS = 2500,
	RECORDING_NOTES = 4096,
	RECORDING_REGISTRATIONS = 8191,
	RECORDING_COUNTS = 1024,
	RECORDING_EVENT_COUNTERS = 16,
	NO_NOTE = RECORDING_NOTES,
};

/* An obstacle is the reason why a process is missing from the trace, wholly or in part. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_PRIVILEGED,
	OBSTACLE_STATIC,
	/*
	 * With these, the next program does not get our preload: the loader would print errors
	 * about our libraries, or they would harm the program.
	 */
	OBSTACLE_FOREIGN,
	OBSTACLE_OTHER_LIBC,
	OBSTACLE_OUT_OF_REACH,
	OBSTACLE_ADDRESS_SPACE,
	OBSTACLE_SECCOMP,
	/* The recorded process detects these itself. */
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
	/* These come from lttng-ust, and affect only ordinary events. */
	OBSTACLE_TRACEPOINTS_UNHEARD,
	OBSTACLE_FORK_UNSEEN,
	OBSTACLE_FORK_HANDLER,
	OBSTACLE_TRACER_THREADS,
	OBSTACLE_UNSAFE_MAPPING,
	OBSTACLE_UNTRACKED,
	OBSTACLE_SHARED_DIRECTORY,
	OBSTACLE_BETWEEN_USERS,
	/* A process notes these in advance, and removes the note if they have not happened. */
	OBSTACLE_AWAITS_TRACKING, /* a request to record to track the pid, and never a gap */
	OBSTACLE_KILLED_WRITER,
	OBSTACLE_SUDDEN_END,
	OBSTACLE_COUNT
};

static inline bool obstacle_bars_preload(enum obstacle obstacle)
{
	return obstacle >= OBSTACLE_FOREIGN && obstacle <= OBSTACLE_SECCOMP;
}

/*
 * A note reports an obstacle to record. A process also writes a note before each exec, and the new
 * program removes the note when it starts. So any note that remains at the end of the recording
 * marks a gap in the trace, even if no obstacle was predicted for the exec.
 */
struct process_note {
	uint32_t is_taken;
	uint32_t obstacle;
	int32_t pid; /* or 0, for a child whose pid was not known yet */
	char program[116];
};

/* A remark is something that the user should know about a process, though no event is missing. */
enum remark {
	REMARK_MEMORY_LIMIT,
	REMARK_LOCKED_TOGETHER,
	/*
	 * Add the signal's number to this value. The remark has the child's pid, and the parent's
	 * program name.
	 */
	REMARK_CHILD_DIED,
	REMARK_COUNT = REMARK_CHILD_DIED + 128
};

struct process_remark {
	uint32_t count;
	int32_t pid; /* of the first process with this remark, or 0 */
	char program[56];
};

struct shared_state {
	uint32_t version;
	uint32_t pool_number;
	uint8_t wants_heap, wants_mappings, wants_scan, wants_descriptors, wants_free_stacks;
	uint8_t wants_tracepoints; /* the program's own tracepoints */
	uint8_t preloads_lttng;	   /* lttng-ust is preloaded with our libraries */
	uint8_t needs_exact_times; /* our events are ordered against kernel events */
	uint8_t wants_page_lists;
	uint8_t is_lossy;
	uint8_t wants_faults, wants_realtime;
	uint8_t shares_lttngs_buffers; /* LTTng's buffers are per user, not per process */
	uint32_t depth, unwinder;      /* the stack options for records in the pool */
	uint64_t buffer_bytes;	       /* how much buffer memory each process maps */
	uint64_t sample_bytes;	       /* the sampling interval, or 0 for every allocation */
	uint64_t min_wait;	       /* in nanoseconds, or 0 to record no waits */
	uint32_t cpu_frequency;	       /* in hertz, or 0 to take no CPU samples */
	/*
	 * record increments this as each part of the trace begins. A process that writes ordinary
	 * events then emits its modules and its live samples again.
	 */
	uint32_t restatement;
	uint32_t is_over;
	uint32_t next_note __attribute__((aligned(64)));
	uint32_t notes_without_room;
	uint32_t tracking_requests; /* incremented after each note of OBSTACLE_AWAITS_TRACKING */
	int32_t stalled_threads;    /* threads whose last ordinary event timed out */
	uint8_t has_processes, has_ordinary_events;
	/*
	 * How many of the programs' own tracepoint events were begun. The total is the sum of these
	 * counters, over which threads are spread to avoid contention.
	 */
	struct {
		uint64_t count;
	} __attribute__((aligned(64))) own_events[RECORDING_EVENT_COUNTERS];
	struct process_note notes[RECORDING_NOTES];
	struct process_remark remarks[REMARK_COUNT];
	/*
	 * Counts, by program name, the execs that are accounted for: the program started the
	 * tracer, or runs no code of its own (as under ldd). record compares this with the kernel's
	 * count.
	 */
	uint32_t known_execs[RECORDING_COUNTS];
	/*
	 * A hash table of the processes that have registered with LTTng (see lttng_name.h). An
	 * entry has a hash of the name and pid in its high half, and the time in its low half.
	 */
	uint64_t registrations[RECORDING_REGISTRATIONS];
};

/*
 * The index into known_execs. It is a hash of the name that the kernel gives a process that runs
 * this path: the first 15 bytes of the base name.
 */
unsigned recording_count_index(const char *path);
void recording_count_exec(struct shared_state *state, const char *path, int change);

/* Returns the note's number, or NO_NOTE. Makes no system call. */
unsigned recording_add_note(struct shared_state *state, enum obstacle obstacle, int pid,
			    const char *program);
void recording_remove_note(struct shared_state *state, unsigned number);
void recording_add_remark(struct shared_state *state, unsigned remark, int pid,
			  const char *program);

#endif
