/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/source_follower.h"

#include <sys/param.h>

#include "tool/base/util/clock.h"
#include "tool/read/decode/direct_reader.h"
#include "tool/read/trace/unpacker.h"

enum {
	/* The packer gathers events for a moment, and LTTng writes them twice a second. */
	LONGEST_DELAY_MILLISECONDS = 900,
	NANOSECONDS_IN_MILLISECOND = 1000 * 1000,
};

/* The trace's files, as one search has found them. */
struct found_files {
	trace_directories directories;
	trace_groups groups;
};

struct source_follower {
	const char *path;
	struct trace_health *health;
	struct unpacker unpacker;
	struct source_listener unpacking;
	struct direct_reader *reader; /* NULL before the first reading */
	struct found_files first;     /* the reader's plans point into this search's metadata */
	struct found_files latest;
	size_t status_lines; /* the gaps and remarks in the status files */
	int64_t read_until;
	int64_t newest_end; /* of any packet */
	/* An earlier value of newest_end, and the time of our own clock at which it was noted. */
	int64_t noted_end, noted_at;
};

static void found_files_deinit(struct found_files *files)
{
	trace_groups_deinit(&files->groups);
	trace_directories_deinit(&files->directories);
}

struct source_follower *source_follower_create(const char *path,
					       const struct source_listener *listener,
					       struct trace_health *health)
{
	struct source_follower *follower = xcalloc(1, sizeof(*follower));

	follower->path = path;
	follower->health = health;
	follower->unpacking = unpacker_init(&follower->unpacker, listener, health);
	return follower;
}

void source_follower_destroy(struct source_follower *follower)
{
	follower->unpacker.merge.is_stopped = true;
	unpacker_finish(&follower->unpacker);
	if (follower->reader)
		direct_reader_close(follower->reader);
	found_files_deinit(&follower->first);
	found_files_deinit(&follower->latest);
	free(follower);
}

/* Returns whether the files are those of a recording that can be followed. */
static bool find_files(const char *path, struct found_files *files, struct trace_health *health)
{
	char *error = trace_directories_find(path, NULL, &files->directories, health);
	bool is_usable = !error && health->is_being_recorded && !health->is_snapshot;

	free(error);
	if (!is_usable)
		return false;
	/* LTTng may be in the middle of a packet, which the next search will find whole. */
	vector_for_each(directory, &files->directories) {
		vector_for_each(file, &directory->files)
			file->scan.file_size = file->scan.whole_size;
	}
	trace_groups_init(&files->groups, &files->directories, health);
	vector_for_each(group, &files->groups)
		is_usable &= group->has_usual_packets;
	return is_usable && files->groups.count;
}

static size_t count_status_lines(const struct trace_health *health)
{
	return health->gaps.count + health->remarks.count + health->missing_files.count;
}

static bool begin(struct source_follower *follower)
{
	struct trace_health *health = follower->health;

	if (!find_files(follower->path, &follower->first, health))
		return false;
	follower->status_lines = count_status_lines(health);
	follower->newest_end = health->end_time;
	if (health->lacks_beginning) {
		const struct source_listener searching = unpacker_search(&follower->unpacker);
		struct trace_health ignored = { 0 };

		direct_reader_run(&follower->first.groups, &searching, &ignored);
	}
	follower->reader =
		direct_reader_open(&follower->first.groups, &follower->unpacking, health, true);
	return follower->reader;
}

static bool extend(struct source_follower *follower)
{
	struct found_files previous = follower->latest;
	struct trace_health health = { 0 };
	bool continues;

	follower->latest = (struct found_files){ 0 };
	continues = find_files(follower->path, &follower->latest, &health) &&
		    count_status_lines(&health) == follower->status_lines &&
		    direct_reader_extend(follower->reader, &follower->latest.groups,
					 follower->read_until);
	follower->newest_end = health.end_time;
	trace_health_deinit(&health);
	found_files_deinit(&previous);
	return continues;
}

/*
 * The time up to which every stream must be complete by now. It comes from the packets, and not
 * from the time of day, since that clock can be set while a trace is recorded.
 */
static int64_t settled_time(struct source_follower *follower)
{
	const int64_t end = follower->newest_end, now = clock_milliseconds();
	int64_t time = MAX(follower->read_until,
			   end - (int64_t) LONGEST_DELAY_MILLISECONDS * NANOSECONDS_IN_MILLISECOND);

	if (!follower->noted_end || now - follower->noted_at >= LONGEST_DELAY_MILLISECONDS) {
		time = MAX(time, follower->noted_end);
		follower->noted_end = end;
		follower->noted_at = now;
	}
	return time;
}

bool source_follower_read(struct source_follower *follower)
{
	if (!(follower->reader ? extend(follower) : begin(follower)))
		return false;
	follower->read_until = settled_time(follower);
	follower->health->end_time = follower->health->own_end_time = follower->read_until;
	direct_reader_read_until(follower->reader, follower->read_until);
	/* A file that a rotation moves while it is read looks damaged, so damage is never kept. */
	return unpacker_pass_on_until(&follower->unpacker, follower->read_until) &&
	       !follower->health->damaged_files && !follower->health->lost_packets;
}
