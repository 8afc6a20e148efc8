/* SPDX-License-Identifier: MIT */
#include "tool/read/files/packets.h"

#include <byteswap.h>
#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/hash_map.h"
#include "tool/base/util/memory.h"
#include "tool/read/files/trace_files.h"

/* As both of LTTng's tracers write it, in the traced machine's byte order. */
struct packet_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t stream_class;
	uint64_t stream_instance;
	uint64_t begin_cycles;
	uint64_t end_cycles;
	uint64_t content_bits;
	uint64_t packet_bits;
	uint64_t sequence;
};

/* It is big-endian. */
struct index_entry {
	uint64_t offset, packet_bits, content_bits, begin_cycles, end_cycles, discarded;
};

enum {
	/* A count of discarded events and a processor follow, each of 32 or 64 bits. */
	LONGEST_HEADER = sizeof(struct packet_header) + 16
};

static bool has_magic(const struct packet_header *header)
{
	return header->magic == STREAM_MAGIC || header->magic == bswap_32(STREAM_MAGIC);
}

static uint64_t ordered(const struct packet_header *header, uint64_t value)
{
	return header->magic == STREAM_MAGIC ? value : bswap_64(value);
}

static bool read_header(int fd, uint64_t offset, struct packet_header *ret)
{
	return pread(fd, ret, sizeof(*ret), offset) == sizeof(*ret) && has_magic(ret) &&
	       ordered(ret, ret->content_bits) <= ordered(ret, ret->packet_bits) &&
	       ordered(ret, ret->packet_bits) / 8 >= sizeof(*ret);
}

char *packets_index_path(const char *stream_path)
{
	char *directory = path_parent(stream_path);
	char *index = xformat("%s/index/%s.idx", directory, path_base_name(stream_path));

	free(directory);
	return index;
}

/* Returns the number of entries, and gives the start of the last. */
static uint64_t read_index(const char *path, struct index_entry *ret_last)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint32_t header[4]; /* magic, major, minor, size of an entry */
	uint64_t count = 0;

	*ret_last = (struct index_entry){ 0 };
	if (fd < 0)
		return 0;
	if (read(fd, header, sizeof(header)) == sizeof(header) &&
	    be32toh(header[0]) == INDEX_MAGIC && header[3])
		count = (lseek(fd, 0, SEEK_END) - sizeof(header)) / be32toh(header[3]);
	if (count && pread(fd, ret_last, sizeof(*ret_last),
			   sizeof(header) + (count - 1) * be32toh(header[3])) != sizeof(*ret_last))
		*ret_last = (struct index_entry){ 0 };
	close(fd);
	return count;
}

uint64_t packets_count_indexed(const char *index_path)
{
	struct index_entry last;

	return read_index(index_path, &last);
}

uint64_t packets_count_discarded(const char *index_path)
{
	struct index_entry last;

	read_index(index_path, &last);
	return be64toh(last.discarded);
}

static struct packet describe(const struct packet_header *header, const char *path, uint64_t offset)
{
	uint32_t class = header->magic == STREAM_MAGIC ? header->stream_class
						       : bswap_32(header->stream_class);

	return (struct packet){
		.path = path,
		.offset = offset,
		.size = ordered(header, header->packet_bits) / 8,
		.stream = hash_pair_key(class, ordered(header, header->stream_instance)),
		.sequence = ordered(header, header->sequence),
		.begin_cycles = ordered(header, header->begin_cycles),
		.end_cycles = ordered(header, header->end_cycles),
	};
}

struct packet_scan packets_scan(const char *path,
				void (*visit)(const struct packet *packet, void *context),
				void *context)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct packet_header header = { 0 };
	struct packet_scan scan = { 0 };
	struct stat status;

	if (fd < 0)
		return scan;
	scan.file_size = fstat(fd, &status) ? 0 : status.st_size;
	while (read_header(fd, scan.whole_size, &header)) {
		struct packet packet = describe(&header, path, scan.whole_size);

		if (!scan.count)
			scan.first = packet;
		if (packet.size > scan.file_size - scan.whole_size)
			break;
		scan.count++;
		if (packet.size > scan.largest_size)
			scan.largest_size = packet.size;
		if (visit)
			visit(&packet, context);
		scan.whole_size += packet.size;
	}
	scan.is_stream = scan.count || has_magic(&header);
	close(fd);
	return scan;
}

static bool copy_bytes(int in, int out, uint64_t size)
{
	for (off_t offset = 0; (uint64_t) offset < size;) {
		if (sendfile(out, in, &offset, size - offset) <= 0)
			return false;
	}
	return true;
}

static bool copy_packets(int in, const struct packet_scan *scan, int out)
{
	uint64_t bits_left = (scan->file_size - scan->whole_size) * 8;
	struct packet_header header;

	if (bits_left / 8 < LONGEST_HEADER || !read_header(in, scan->whole_size, &header))
		return copy_bytes(in, out, scan->whole_size);
	header.packet_bits = ordered(&header, bits_left);
	if (ordered(&header, header.content_bits) > bits_left)
		header.content_bits = header.packet_bits;
	return copy_bytes(in, out, scan->file_size) &&
	       pwrite(out, &header, sizeof(header), scan->whole_size) == sizeof(header);
}

bool packets_copy_readable(const char *from, const struct packet_scan *scan, const char *to)
{
	int in = open(from, O_RDONLY | O_CLOEXEC);
	int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	bool is_copied = in >= 0 && out >= 0 && copy_packets(in, scan, out);

	if (in >= 0)
		close(in);
	if (out >= 0)
		close(out);
	return is_copied;
}
