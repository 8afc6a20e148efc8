/* SPDX-License-Identifier: MIT */
#include "tool/record/run/rolling.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/clock.h"

enum {
	CHUNKS_IN_LIMIT = 4,
	NANOSECONDS_PER_MILLISECOND = 1000 * 1000,
	/* A chunk begins with a restatement, whose size alone must not trigger a rotation. */
	SHORTEST_CHUNK_MILLISECONDS = 250,
};

struct archived_chunk {
	int archives;
	char *name;
	bool is_newest;
	uint64_t number;
	int64_t age; /* of its end, in milliseconds */
};

typedef VECTOR(struct archived_chunk) chunk_list;

void rolling_init(struct rolling *rolling, const struct request *request,
		  struct session *const *sessions)
{
	*rolling = (struct rolling){ .request = request,
				     .sessions = sessions,
				     .chunk_start = clock_milliseconds() };
}

static int64_t keep_milliseconds(const struct rolling *rolling)
{
	return rolling->request->keep_time / NANOSECONDS_PER_MILLISECOND;
}

static char *archives_of(const struct session *session)
{
	return xformat("%s/archives", session->output);
}

static bool is_chunk_full(const struct rolling *rolling)
{
	/* In this order, a chunk that is archived in between only makes the answer late. */
	uint64_t all = path_tree_size(rolling->sessions[0]->output), archived = 0;

	for (struct session *const *session = rolling->sessions; *session; session++) {
		char *archives = archives_of(*session);

		archived += path_tree_size(archives);
		free(archives);
	}
	return all > archived + rolling->request->keep_size / CHUNKS_IN_LIMIT;
}

bool rolling_is_due(const struct rolling *rolling)
{
	int64_t age = clock_milliseconds() - rolling->chunk_start;

	if (age < SHORTEST_CHUNK_MILLISECONDS)
		return false;
	return (rolling->request->keep_time &&
		age >= keep_milliseconds(rolling) / CHUNKS_IN_LIMIT) ||
	       (rolling->request->keep_size && is_chunk_full(rolling));
}

bool rolling_rotate(struct rolling *rolling)
{
	if (!session_rotate(rolling->sessions[0]))
		return false;
	for (struct session *const *other = rolling->sessions + 1; *other; other++)
		session_rotate(*other);
	rolling->chunk_start = clock_milliseconds();
	return true;
}

static int compare_chunks(const void *left, const void *right)
{
	const struct archived_chunk *first = left, *second = right;

	return (first->number > second->number) - (first->number < second->number);
}

/* LTTng names one BEGIN-END-NUMBER, with times such as 20250131T120000+0100. */
static void add_chunk(chunk_list *chunks, int archives, const char *name)
{
	struct tm begin = { 0 }, end = { 0 };
	const char *rest = strptime(name, "%Y%m%dT%H%M%S%z-", &begin);
	long zone;

	rest = rest ? strptime(rest, "%Y%m%dT%H%M%S%z-", &end) : NULL;
	if (!rest)
		return;
	zone = end.tm_gmtoff;
	/* The name is rounded down to a second, so the age is too. */
	vector_push(chunks, (struct archived_chunk){
				    archives, xstrdup(name), false, strtoull(rest, NULL, 10),
				    (time(NULL) - (timegm(&end) - zone) - 1) * 1000 });
}

/* LTTng makes only directories, so a link is somebody else's. */
static void list_chunks(chunk_list *chunks, DIR *archives)
{
	const size_t first = chunks->count;

	for (const struct dirent *entry; (entry = readdir(archives));) {
		struct stat status;

		if (!fstatat(dirfd(archives), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) &&
		    S_ISDIR(status.st_mode))
			add_chunk(chunks, dirfd(archives), entry->d_name);
	}
	if (chunks->count == first)
		return;
	qsort(chunks->items + first, chunks->count - first, sizeof(*chunks->items), compare_chunks);
	chunks->items[chunks->count - 1].is_newest = true;
}

/* NULL if there is no such directory yet, or if a link has taken its place or its parent's. */
static DIR *open_archives(const struct rolling *rolling, const struct session *session)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	bool is_top = !strcmp(session->output, rolling->sessions[0]->output);
	int parent = open(session->output, is_top ? flags : flags | O_NOFOLLOW);
	int directory = openat(parent, "archives", flags | O_NOFOLLOW);

	if (parent >= 0)
		close(parent);
	return directory < 0 ? NULL : fdopendir(directory);
}

static bool is_beyond_limit(const struct rolling *rolling, const struct archived_chunk *chunk)
{
	const struct request *request = rolling->request;

	return (request->keep_time && chunk->age >= keep_milliseconds(rolling)) ||
	       (request->keep_size &&
		path_tree_size(rolling->sessions[0]->output) > request->keep_size);
}

void rolling_delete_oldest(struct rolling *rolling)
{
	VECTOR(DIR *) directories = { 0 };
	chunk_list chunks = { 0 };

	for (struct session *const *session = rolling->sessions; *session; session++) {
		DIR *archives = open_archives(rolling, *session);

		if (archives) {
			vector_push(&directories, archives);
			list_chunks(&chunks, archives);
		}
	}
	/* The sessions rotate together, so chunks with the same number cover the same time. */
	if (chunks.count)
		qsort(chunks.items, chunks.count, sizeof(*chunks.items), compare_chunks);
	for (size_t i = 0; i < chunks.count && is_beyond_limit(rolling, &chunks.items[i]); i++) {
		if (!chunks.items[i].is_newest) {
			rolling->has_deleted = true;
			path_remove_at(chunks.items[i].archives, chunks.items[i].name);
		}
	}
	vector_for_each(chunk, &chunks)
		free(chunk->name);
	vector_deinit(&chunks);
	vector_for_each(directory, &directories)
		closedir(*directory);
	vector_deinit(&directories);
}
