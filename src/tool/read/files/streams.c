/* SPDX-License-Identifier: MIT */
#include "tool/read/files/streams.h"

#include <byteswap.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/strings.h"
#include "tool/read/files/packets.h"
#include "tool/read/files/trace_files.h"

struct inventory {
	string_list paths;
	VECTOR(struct packet) packets;
};

bool is_trace_file(const char *path)
{
	static const uint32_t magics[] = { STREAM_MAGIC, METADATA_MAGIC, INDEX_MAGIC };
	int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	char start[8] = "";
	bool known = false;
	uint32_t magic;

	if (file < 0)
		return false;
	if (read(file, start, sizeof(start) - 1) >= (ssize_t) sizeof(magic)) {
		memcpy(&magic, start, sizeof(magic));
		for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
			known |= magic == magics[i] || bswap_32(magic) == magics[i];
	}
	close(file);
	/* Metadata may also be text: CTF 1.8's, or CTF 2's sequence of JSON records. */
	return known ||
	       (!strcmp(path_base_name(path), "metadata") &&
		(string_starts_with(start, "/* CTF") || string_starts_with(start, "\x1e{")));
}

/* Readers do without an index, but not with one that is wrong. */
static void cut(const char *path, uint64_t size)
{
	char *index = packets_index_path(path);

	if (!truncate(path, (off_t) size))
		unlink(index);
	free(index);
}

static void add_packet(const struct packet *packet, void *inventory)
{
	vector_push(&((struct inventory *) inventory)->packets, *packet);
}

static bool keep_whole_packets(const char *path, const struct stat *status, void *context)
{
	struct inventory *inventory = context;
	struct packet_scan scan;

	if (!S_ISREG(status->st_mode))
		return true;
	vector_push(&inventory->paths, xstrdup(path));
	scan = packets_scan(inventory->paths.items[inventory->paths.count - 1], add_packet,
			    inventory);
	/* On a full disk, even a whole stream's index may have been cut short. */
	if (scan.is_stream)
		cut(path, scan.whole_size);
	return true;
}

static int latest_first(const void *left, const void *right)
{
	const struct packet *a = left, *b = right;

	if (a->begin_cycles != b->begin_cycles)
		return a->begin_cycles < b->begin_cycles ? 1 : -1;
	return (a->offset < b->offset) - (a->offset > b->offset);
}

void streams_trim(const char *directory, uint64_t max_size)
{
	struct inventory inventory = { 0 };
	uint64_t size;

	path_walk(directory, keep_whole_packets, &inventory);
	size = path_tree_size(directory);
	if (inventory.packets.count)
		qsort(inventory.packets.items, inventory.packets.count, sizeof(struct packet),
		      latest_first);
	vector_for_each(packet, &inventory.packets) {
		if (size <= max_size)
			break;
		cut(packet->path, packet->offset);
		size -= packet->size;
	}
	vector_deinit(&inventory.packets);
	strings_deinit(&inventory.paths);
}

struct discard_count {
	struct hash_map by_stream;
	uint64_t total;
};

/* A stream has a file of the same name in each rotated chunk, and its count runs through them. */
static bool add_discarded(const char *path, const struct stat *status, void *context)
{
	struct discard_count *count = context;
	const char *stream = strstr(path, "/ust/pid/");
	const uint32_t discarded = stream && S_ISREG(status->st_mode)
					   ? MIN(packets_count_discarded(path), UINT32_MAX)
					   : 0;

	if (discarded) {
		uint32_t *most =
			hash_map_slot(&count->by_stream, hash_buffer(stream, strlen(stream), 0));

		count->total += MAX(discarded, *most) - *most;
		*most = MAX(discarded, *most);
	}
	return true;
}

uint64_t streams_count_discarded(const char *directory)
{
	struct discard_count count = { 0 };

	path_walk(directory, add_discarded, &count);
	hash_map_deinit(&count.by_stream);
	return count.total;
}
