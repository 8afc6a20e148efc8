/* Tells whether a writer is gone. One in another pid namespace cannot be asked, and never is. */
#ifndef PACKER_LIVENESS_H
#define PACKER_LIVENESS_H

#include "common/format/packed_format.h"

bool thread_has_died(const struct packed_thread *thread);
bool process_has_died(const struct packed_thread *any_thread);

#endif
