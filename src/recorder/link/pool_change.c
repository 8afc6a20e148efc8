/* SPDX-License-Identifier: MIT */
#include "recorder/link/pool_change.h"

#include <sys/param.h>

#include "common/base/string.h"
#include "common/system/system.h"
#include "protocol/control/pool_request.h"

enum {
	/* The wait is bounded: a writer may stay in a signal handler, or longjmp out of it. */
	MAX_NAPS = 1000 * 1000 / NAP_MICROSECONDS
};

/*
 * The address of the previous pool, if a new pool can reuse it because no thread was in the middle
 * of a record there. Otherwise NULL.
 */
static struct shared_file *free_place;

static size_t pool_size(void)
{
	return shared_file_size(recording_link.slab_count);
}

/* Moves a mapping over place with one mremap, so that other threads never find place unmapped. */
static bool move_over(struct shared_file *file, struct shared_file *place)
{
	if (system_call(SYS_mremap, file, pool_size(), pool_size(),
			(long) (MREMAP_MAYMOVE | MREMAP_FIXED), place) != (long) place)
		return false;
	pages_forget(file);
	return true;
}

static void use(struct shared_file *file)
{
	store_release(&recording_link.file, file);
	if (!recording_link.is_by_hand)
		store_release(&recording_link.is_over, &file->state.is_over);
}

bool pool_change_join(const char *path, const char *libraries)
{
	struct shared_file *file;
	size_t count;

	*string_append(string_append(recording_link.setting, RECORDING_VARIABLE "="), path) = '\0';
	*preload_list_copy(recording_link.libraries, libraries, true) = '\0';
	recording_link_forget_notes();
	if (!(file = recording_link_map_pool(NO_NOTE, true, &count)))
		return false;
	if (free_place && count == recording_link.slab_count && move_over(file, free_place))
		file = free_place;
	free_place = NULL;
	store_release(&recording_link.file, file);
	recording_link.slab_count = count;
	recording_link.is_attached = true;
	use(file);
	return true;
}

/* Hands this process's open slabs to the packer. Returns false if a thread is writing to one. */
static bool close_own_slabs(struct shared_file *file)
{
	const size_t used = MIN(load_acquire(&file->pool.slabs_used), recording_link.slab_count);
	bool is_idle = true;

	for (size_t i = 0; i < used; i++) {
		struct slab_header *header = &file->slabs[i].header;
		uint64_t state = __atomic_load_n(&header->state, __ATOMIC_SEQ_CST);
		const int pid = load_acquire(&header->pid);

		/* pid is 0 if a thread has only just taken the slab. It may be one of ours. */
		if (slab_use(state) == SLAB_BUSY)
			is_idle &= pid && pid != recording_link.pid;
		else if (slab_use(state) == SLAB_OPEN && pid == recording_link.pid)
			is_idle &= __atomic_compare_exchange_n(&header->state, &state,
							       state | SLAB_TAKEN, false,
							       __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
	}
	return is_idle;
}

static bool blank_out(struct shared_file *place)
{
	struct shared_file *over = pages_map(pool_size());

	if (over)
		over->state.is_over = true;
	if (over && move_over(over, place))
		return true;
	if (over)
		pages_unmap(over, pool_size());
	return false;
}

void pool_change_drop(void)
{
	static const uint32_t always = true;
	struct shared_file *file = recording_link.file;
	bool is_idle;

	if (!file || file == free_place)
		return;
	if (!recording_link.is_by_hand)
		store_relaxed(&recording_link.is_over, &always);
	is_idle = close_own_slabs(file);
	if (blank_out(file) && is_idle)
		free_place = file;
}

void pool_change_announce(uid_t user)
{
	int pool = recording_link_state()
			   ? pool_request_send(recording_link_path(), user, NO_NOTE, true)
			   : -1;

	if (pool >= 0)
		system_call(SYS_close, (long) pool);
}

static bool await_writers(struct shared_file *file)
{
	for (int naps = 0; !close_own_slabs(file); naps++) {
		if (naps == MAX_NAPS)
			return false;
		nap();
	}
	return true;
}

/* The process keeps its process number and its stack numbers, so readers see no change. */
void pool_change_follow_user(bool may_ask_server, bool is_single_threaded)
{
	struct shared_file *old = recording_link.file, *new = NULL;
	size_t count;

	if (may_ask_server && recording_link_state())
		new = recording_link_map_pool(NO_NOTE, true, &count);
	if (!new) {
		recording_link_report(OBSTACLE_USER_CHANGE);
		pool_change_drop();
		return;
	}
	/* With user namespaces, the new id may belong to the same user, and so to the same pool. */
	if (new->state.pool_number == old->state.pool_number) {
		pages_unmap(new, pool_size());
		return;
	}
	recording_link_move_notes(&old->state, &new->state);
	if (is_single_threaded && close_own_slabs(old) && move_over(new, old))
		return;
	use(new);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	if (!await_writers(old))
		recording_link_report(OBSTACLE_USER_CHANGE);
	blank_out(old);
}
