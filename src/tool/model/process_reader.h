/* What attaching must know of a running process's modules and stacks, from whoever can read them.
 */
#ifndef TOOL_MODEL_PROCESS_READER_H
#define TOOL_MODEL_PROCESS_READER_H

#include <stdint.h>
#include <sys/types.h>

#include "tool/util/vector.h"

struct process_module {
	const char *path;
	uintptr_t start, end;
	void *handle;
};

/* A process's modules at one moment. */
struct process_view {
	VECTOR(struct process_module) modules;
	void *handle;
};

struct process_reader {
	void (*open)(struct process_view *view, pid_t pid);
	void (*close)(struct process_view *view);
	/* The address of a global function that the module defines, or 0. */
	uintptr_t (*find_function)(const struct process_module *module, const char *name);
	/* Of a thread that we have stopped, innermost first. Returns 0 unless it is whole. */
	unsigned (*read_stack)(const struct process_view *view, pid_t thread, uintptr_t *frames,
			       unsigned most);
};

#endif
