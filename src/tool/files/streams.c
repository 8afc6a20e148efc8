#include "tool/files/streams.h"

#include <byteswap.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tool/files/trace_files.h"
#include "tool/system/path.h"
#include "tool/util/strings.h"

struct packet {
	const char *path;
	uint64_t offset, size, begin_time;
};

struct inventory {
	bool cuts; /* each stream after its last whole packet */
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
	char *folder = path_parent(path);
	char *index = xformat("%s/index/%s.idx", folder, path_base_name(path));

	if (!truncate(path, (off_t) size))
		unlink(index);
	free(index);
	free(folder);
}

static bool list_packets(const char *path, const struct stat *status, void *context)
{
	struct inventory *inventory = context;
	int file = S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	struct packet_header header = { 0 };
	uint64_t offset = 0;

	if (file < 0)
		return true;
	vector_push(&inventory->paths, xstrdup(path));
	while (pread(file, &header, sizeof(header), (off_t) offset) == sizeof(header) &&
	       header.magic == STREAM_MAGIC && header.packet_bits / 8 >= sizeof(header) &&
	       header.packet_bits / 8 <= status->st_size - offset) {
		struct packet packet = { inventory->paths.items[inventory->paths.count - 1], offset,
					 header.packet_bits / 8, header.begin_cycles };

		vector_push(&inventory->packets, packet);
		offset += packet.size;
	}
	close(file);
	/* On a full disk, even a whole stream's index may have been cut short. */
	if (inventory->cuts && (offset || header.magic == STREAM_MAGIC))
		cut(path, offset);
	return true;
}

static int latest_first(const void *left, const void *right)
{
	const struct packet *a = left, *b = right;

	if (a->begin_time != b->begin_time)
		return a->begin_time < b->begin_time ? 1 : -1;
	return (a->offset < b->offset) - (a->offset > b->offset);
}

void streams_trim(const char *folder, uint64_t max_size)
{
	struct inventory inventory = { .cuts = true };
	uint64_t size;

	path_walk(folder, list_packets, &inventory);
	size = path_tree_size(folder);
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

uint64_t streams_largest_packet(const char *folder)
{
	struct inventory inventory = { 0 };
	uint64_t largest = 0;

	path_walk(folder, list_packets, &inventory);
	vector_for_each(packet, &inventory.packets)
		largest = packet->size > largest ? packet->size : largest;
	vector_deinit(&inventory.packets);
	strings_deinit(&inventory.paths);
	return largest;
}
