/* The process that writes events for us: see inproc/packer/packer.c. */
#ifndef TOOL_RECORD_PACKER_PROCESS_H
#define TOOL_RECORD_PACKER_PROCESS_H

#include <sys/types.h>

#include "common/recording/chunk_pool.h"
#include "tool/model/trace_health.h"
#include "tool/plan/plan.h"

/* All zeroes is one that was not started, on which the other functions do nothing. */
struct packer_process {
	pid_t pid;
	int socket;
	struct chunk_pool_view chunks;
};

/* Call it once the session has started. Ends the tool with a message on failure. */
void packer_start(struct packer_process *packer, const struct request *request,
		  const struct plan *plan, const char *state_path);

bool packer_has_died(const struct packer_process *packer);

/* Has it write what is left, and these gaps (or NULL), and end. Returns how many calls were lost.
 */
uint64_t packer_finish(struct packer_process *packer, const struct trace_health *gaps);

#endif
