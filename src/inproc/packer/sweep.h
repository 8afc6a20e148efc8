/* Hands the chunks that threads have filled to LTTng. */
#ifndef INPROC_PACKER_SWEEP_H
#define INPROC_PACKER_SWEEP_H

#include "common/recording/chunk_pool.h"

/* From now on, this process's events bear the time at which the previous sweep began. */
void sweep_init(void);

void sweep(const struct chunk_pool_view *view);

#endif
