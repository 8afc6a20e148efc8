#include "tool/record/rolling.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tool/system/path.h"
#include "tool/util/clock.h"

enum {
	CHUNKS_IN_LIMIT = 4,
	NANOSECONDS_PER_MILLISECOND = 1000 * 1000,
	/* A chunk begins with a restatement, which must not by itself bring on the next. */
	SHORTEST_CHUNK_MILLISECONDS = 250,
};

struct archived_chunk {
	char *name;
	uint64_t number;
	int64_t age; /* of its end, in milliseconds */
};

typedef VECTOR(struct archived_chunk) chunk_list;

void rolling_init(struct rolling *rolling, const struct request *request)
{
	*rolling = (struct rolling){ .request = request, .chunk_start = clock_milliseconds() };
}

static int64_t keep_milliseconds(const struct rolling *rolling)
{
	return rolling->request->keep_time / NANOSECONDS_PER_MILLISECOND;
}

static char *archives_of(const struct rolling *rolling)
{
	return xformat("%s/archives", rolling->request->output);
}

static bool is_chunk_full(const struct rolling *rolling)
{
	char *archives = archives_of(rolling);
	/* In this order, a chunk that is archived in between only makes the answer late. */
	uint64_t all = path_tree_size(rolling->request->output);
	uint64_t archived = path_tree_size(archives);

	free(archives);
	return all > archived + rolling->request->keep_size / CHUNKS_IN_LIMIT;
}

bool rolling_is_due(const struct rolling *rolling)
{
	int64_t age = clock_milliseconds() - rolling->chunk_start;

	if (age < SHORTEST_CHUNK_MILLISECONDS)
		return false;
	return rolling->request->keep_size ? is_chunk_full(rolling)
					   : age >= keep_milliseconds(rolling) / CHUNKS_IN_LIMIT;
}

bool rolling_rotate(struct rolling *rolling, const struct session *session)
{
	if (!session_rotate(session))
		return false;
	rolling->chunk_start = clock_milliseconds();
	return true;
}

static int compare_chunks(const void *left, const void *right)
{
	const struct archived_chunk *first = left, *second = right;

	return (first->number > second->number) - (first->number < second->number);
}

/* LTTng names one BEGIN-END-NUMBER, with times such as 20250131T120000+0100. */
static void add_chunk(chunk_list *chunks, const char *name)
{
	struct tm begin = { 0 }, end = { 0 };
	const char *rest = strptime(name, "%Y%m%dT%H%M%S%z-", &begin);
	long zone;

	rest = rest ? strptime(rest, "%Y%m%dT%H%M%S%z-", &end) : NULL;
	if (!rest)
		return;
	zone = end.tm_gmtoff;
	/* The name leaves out a part of a second. */
	vector_push(chunks, (struct archived_chunk){
				    xstrdup(name), strtoull(rest, NULL, 10),
				    (time(NULL) - (timegm(&end) - zone) - 1) * 1000 });
}

/* The oldest first. LTTng makes only folders, so a link is somebody else's. */
static chunk_list list_chunks(DIR *archives)
{
	chunk_list chunks = { 0 };

	for (const struct dirent *entry; (entry = readdir(archives));) {
		struct stat status;

		if (!fstatat(dirfd(archives), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) &&
		    S_ISDIR(status.st_mode))
			add_chunk(&chunks, entry->d_name);
	}
	if (chunks.count)
		qsort(chunks.items, chunks.count, sizeof(*chunks.items), compare_chunks);
	return chunks;
}

/* NULL if there is no such folder yet, or if a link has taken its place. */
static DIR *open_archives(const struct rolling *rolling)
{
	char *path = archives_of(rolling);
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	free(path);
	return folder < 0 ? NULL : fdopendir(folder);
}

static bool is_beyond_limit(const struct rolling *rolling, const struct archived_chunk *chunk)
{
	if (rolling->request->keep_size)
		return path_tree_size(rolling->request->output) > rolling->request->keep_size;
	return chunk->age >= keep_milliseconds(rolling);
}

void rolling_delete_oldest(struct rolling *rolling)
{
	DIR *archives = open_archives(rolling);
	chunk_list chunks;

	if (!archives)
		return;
	chunks = list_chunks(archives);
	for (size_t i = 0; i + 1 < chunks.count && is_beyond_limit(rolling, &chunks.items[i]);
	     i++) {
		rolling->has_deleted = true;
		path_remove_at(dirfd(archives), chunks.items[i].name);
	}
	vector_for_each(chunk, &chunks)
		free(chunk->name);
	vector_deinit(&chunks);
	closedir(archives);
}
