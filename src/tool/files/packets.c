#include "tool/files/packets.h"

#include <byteswap.h>
#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/files/trace_files.h"
#include "tool/util/hash_map.h"
#include "tool/util/memory.h"

static uint64_t ordered(const struct packet_header *header, uint64_t value)
{
	return header->magic == STREAM_MAGIC ? value : bswap_64(value);
}

static bool read_header(int fd, uint64_t offset, struct packet_header *ret)
{
	return pread(fd, ret, sizeof(*ret), offset) == sizeof(*ret) &&
	       (ret->magic == STREAM_MAGIC || ret->magic == bswap_32(STREAM_MAGIC)) &&
	       ordered(ret, ret->content_bits) <= ordered(ret, ret->packet_bits) &&
	       ordered(ret, ret->packet_bits) / 8 >= sizeof(*ret);
}

static uint64_t count_indexed_packets(const char *folder, const char *name)
{
	char *path = xformat("%s/index/%s.idx", folder, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint32_t header[4]; /* magic, major, minor, size of an entry */
	uint64_t count = 0;

	free(path);
	if (fd < 0)
		return 0;
	if (read(fd, header, sizeof(header)) == sizeof(header) && header[3])
		count = (lseek(fd, 0, SEEK_END) - sizeof(header)) / be32toh(header[3]);
	close(fd);
	return count;
}

void packets_scan(const char *folder, const char *name, struct packet_scan *ret)
{
	char *path = xformat("%s/%s", folder, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct packet_header header;

	free(path);
	*ret = (struct packet_scan){ 0 };
	if (fd < 0)
		return;
	ret->file_size = lseek(fd, 0, SEEK_END);
	while (read_header(fd, ret->whole_size, &header)) {
		uint64_t size = ordered(&header, header.packet_bits) / 8;

		if (size > ret->file_size - ret->whole_size)
			break;
		if (!ret->count++) {
			uint32_t class = header.magic == STREAM_MAGIC
						 ? header.stream_class
						 : bswap_32(header.stream_class);

			ret->stream =
				hash_pair_key(class, ordered(&header, header.stream_instance));
			ret->first_sequence = ordered(&header, header.sequence);
			ret->first_cycles = ordered(&header, header.begin_cycles);
		}
		ret->whole_size += size;
	}
	close(fd);
	ret->is_shorter_than_index = ret->whole_size == ret->file_size &&
				     ret->count < count_indexed_packets(folder, name);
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

	if (!read_header(in, scan->whole_size, &header))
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
