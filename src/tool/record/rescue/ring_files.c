#include "tool/record/rescue/ring_files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tool/plan/plan.h"
#include "tool/system/path.h"
#include "tool/util/hash_map.h"

/* lttng-ust's crash record, in its versions 0 and 1. Offsets are from the start of the file. */
struct ring_layout {
	uint8_t magic[16];
	uint64_t length;
	uint16_t byte_order, major, minor;
	uint8_t word_size, tracer;
	uint32_t reserved_at; /* the position up to which writers have taken room */
	uint32_t consumed_at;
	uint32_t counters_at; /* for each sub-buffer, beginning with its committed bytes */
	uint32_t gapless_at;  /* within those counters: the bytes committed without a gap */
	uint32_t slots_at;    /* a word for each sub-buffer, and then how often each was filled */
	uint32_t unused_slot_id;
	/* A table has a reference to each sub-buffer's description, and that has one to its bytes.
	 */
	uint32_t table_at, description_in_entry, bytes_in_description;
	uint32_t unused_content_size;
	uint32_t packet_size_at; /* within a packet's header */
	uint8_t unused_lengths[8];
	uint32_t counters_stride;
	uint32_t unused_slots_stride, table_stride;
	uint64_t size, subbuffer_size, subbuffer_count;
} __attribute__((packed));

/* From packet_size to the header's end: itself, a sequence number, a loss count and the CPU. */
enum {
	HEADER_TAIL = 32
};

struct ring {
	int file;
	const char *path, *name;
	struct ring_layout layout;
};

struct ring_walk {
	void (*visit)(const struct ring *ring, void *context);
	void *context;
};

static bool is_understood(const struct ring_layout *layout)
{
	static const uint8_t magic[] = { 0x17, 0x7b, 0xf1, 0x77, 0xbf, 0x17, 0x7b, 0xf1,
					 0x77, 0xbf, 0x17, 0x7b, 0xf1, 0x77, 0xbf, 0x17 };

	return !memcmp(layout->magic, magic, sizeof(magic)) && layout->byte_order == 0x1234 &&
	       layout->major <= 1 && layout->word_size == sizeof(unsigned long) && layout->size &&
	       layout->size == layout->subbuffer_size * layout->subbuffer_count;
}

static bool visit_file(const char *path, const struct stat *status, void *context)
{
	const struct ring_walk *walk = context;
	struct ring ring = { .path = path, .name = path_base_name(path) };

	ring.file = S_ISREG(status->st_mode) ? open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW) : -1;
	if (ring.file < 0)
		return true;
	if (pread(ring.file, &ring.layout, sizeof(ring.layout), 0) == sizeof(ring.layout) &&
	    is_understood(&ring.layout))
		walk->visit(&ring, walk->context);
	close(ring.file);
	return true;
}

static void each_ring(const char *folder, void (*visit)(const struct ring *, void *), void *context)
{
	path_walk(folder, visit_file, &(struct ring_walk){ visit, context });
}

static unsigned long get(const struct ring *ring, off_t at)
{
	unsigned long word;

	return pread(ring->file, &word, sizeof(word), at) == sizeof(word) ? word : 0;
}

static bool set(const struct ring *ring, off_t at, unsigned long word)
{
	return pwrite(ring->file, &word, sizeof(word), at) == sizeof(word);
}

static void measure(const struct ring *ring, void *context)
{
	struct ring_usage *usage = context;
	unsigned long written = get(ring, ring->layout.reserved_at);

	usage->count++;
	usage->written += written;
	usage->consumed += get(ring, ring->layout.consumed_at);
	usage->has_stacks |= (string_starts_with(ring->name, CHANNEL_OF_STACKS "_") ||
			      string_starts_with(ring->name, CHANNEL_OF_PACKER "_")) &&
			     written > ring->layout.packet_size_at + HEADER_TAIL;
}

struct ring_usage ring_files_measure(const char *folder)
{
	struct ring_usage usage = { 0 };

	each_ring(folder, measure, &usage);
	return usage;
}

static uint64_t packet_size(const struct ring *ring, unsigned long start)
{
	const struct ring_layout *layout = &ring->layout;
	const off_t entry = layout->table_at + start / layout->subbuffer_size %
						       layout->subbuffer_count *
						       layout->table_stride;
	const off_t description = get(ring, entry + layout->description_in_entry);
	const off_t header = get(ring, description + layout->bytes_in_description);
	uint64_t bits;
	bool is_read = pread(ring->file, &bits, sizeof(bits), header + layout->packet_size_at) ==
		       sizeof(bits);

	return is_read && bits && bits / 8 < layout->subbuffer_size &&
			       get(ring, layout->reserved_at) - start <= layout->size
		       ? bits / 8
		       : layout->subbuffer_size;
}

static void count_delivered(const struct ring *ring, void *context)
{
	struct ring_delivery *delivery = context;
	const unsigned long size = ring->layout.subbuffer_size;
	const uint32_t taken = get(ring, ring->layout.consumed_at) / size;
	uint32_t *counted =
		hash_map_slot(&delivery->counted, hash_buffer(ring->path, strlen(ring->path), 0));

	for (; *counted < taken; ++*counted)
		delivery->bytes += packet_size(ring, *counted * size);
}

uint64_t ring_files_delivered(const char *folder, struct ring_delivery *delivery)
{
	each_ring(folder, count_delivered, delivery);
	return delivery->bytes;
}

/* With version 1, LTTng recovers from a dead writer by itself, except for a snapshot. */
static bool can_stall(const struct ring *ring)
{
	return ring->layout.major == 0;
}

struct mending {
	bool is_snapshot;
	uint64_t lost;
};

static void mend(const struct ring *ring, void *context)
{
	struct mending *mending = context;
	const struct ring_layout *layout = &ring->layout;
	const unsigned long size = layout->subbuffer_size, end = get(ring, layout->reserved_at);

	if (!can_stall(ring) && !mending->is_snapshot)
		return;
	for (unsigned long start = get(ring, layout->consumed_at) & -size; start < end;
	     start += size) {
		off_t counters = layout->counters_at +
				 start / size % layout->subbuffer_count * layout->counters_stride;
		/* The counters go on rising from lap to lap. */
		unsigned long earlier = start / layout->size * size;
		unsigned long reserved = end - start < size ? end - start : size;
		unsigned long committed = get(ring, counters) - earlier;
		unsigned long gapless = get(ring, counters + layout->gapless_at) - earlier;

		if (committed >= reserved)
			continue;
		if (gapless > committed)
			gapless = 0;
		/* In version 1 the next word names the writer that holds the sub-buffer. */
		if (layout->major == 1)
			set(ring, counters + layout->gapless_at + layout->word_size, 0);
		if (set(ring, counters, earlier + gapless) &&
		    set(ring, layout->reserved_at, start + gapless))
			mending->lost += (committed - gapless) + (end - start - reserved);
		return;
	}
}

uint64_t ring_files_mend(const char *folder, bool is_snapshot)
{
	struct mending mending = { .is_snapshot = is_snapshot };

	each_ring(folder, mend, &mending);
	return mending.lost;
}

/* The counters that say when a sub-buffer may be read follow those that the layout describes. */
static off_t delivery_counter(const struct ring_layout *layout, unsigned long start)
{
	return layout->counters_at + (layout->subbuffer_count +
				      start / layout->subbuffer_size % layout->subbuffer_count) *
					     layout->counters_stride;
}

/* The order keeps the consumer from taking the sub-buffer. It checks that packets' numbers rise. */
static bool skip_subbuffer(const struct ring *ring, unsigned long start)
{
	const struct ring_layout *layout = &ring->layout;
	const uint64_t count = layout->subbuffer_count, fillings = start / layout->size + 1;
	const off_t delivery = delivery_counter(layout, start);
	const off_t fillings_at = layout->slots_at + count * layout->word_size +
				  start / layout->subbuffer_size % count * sizeof(fillings);

	return pwrite(ring->file, &fillings, sizeof(fillings), fillings_at) > 0 &&
	       set(ring, delivery - count * layout->counters_stride,
		   fillings * layout->subbuffer_size) &&
	       set(ring, layout->consumed_at, start + layout->subbuffer_size) &&
	       set(ring, delivery, fillings * layout->subbuffer_size);
}

static void look_for_stall(const struct ring *ring, void *context)
{
	struct ring_stalls *stalls = context;
	const struct ring_layout *layout = &ring->layout;
	const unsigned long size = layout->subbuffer_size, end = get(ring, layout->reserved_at);
	const unsigned long first = get(ring, layout->consumed_at) & -size;

	for (unsigned long start = first;
	     can_stall(ring) && start < end && end - start > 2 * size - 1; start += size) {
		if (get(ring, delivery_counter(layout, start)) ==
		    start / layout->size * size + size)
			continue;
		stalls->count++;
		if (start != first)
			return;
		stalls->signature +=
			hash_number(start + hash_buffer(ring->name, strlen(ring->name), 0));
		if (stalls->skips && skip_subbuffer(ring, start))
			stalls->skipped += size;
		return;
	}
}

struct ring_stalls ring_files_find_stalls(const char *folder, bool skips)
{
	struct ring_stalls stalls = { .skips = skips };

	each_ring(folder, look_for_stall, &stalls);
	return stalls;
}

static void add_withheld(const struct ring *ring, void *total)
{
	unsigned long left =
		get(ring, ring->layout.reserved_at) - get(ring, ring->layout.consumed_at);

	if (can_stall(ring) && left > ring->layout.packet_size_at + HEADER_TAIL)
		*(uint64_t *) total += left;
}

uint64_t ring_files_withheld(const char *folder)
{
	uint64_t total = 0;

	each_ring(folder, add_withheld, &total);
	return total;
}
