/* SPDX-License-Identifier: MIT */
#include "tool/read/decode/trace_groups.h"

#include <string.h>
#include <sys/param.h>

#include "tool/read/files/trace_files.h"

/* When the last of the streams that lack their beginning starts, or 0 if none lacks it. */
static uint64_t find_overlap(const struct trace_group *group)
{
	VECTOR(const struct packet *) firsts = { 0 };
	struct hash_map by_stream = { 0 };
	uint64_t cycles = 0;

	vector_for_each(directory, &group->directories) {
		vector_for_each(file, &(*directory)->files) {
			const struct packet *first = &file->scan.first;
			uint32_t *number;

			if (!file->scan.count)
				continue;
			number = hash_map_slot(&by_stream, first->stream);
			if (!*number || !firsts.items) {
				vector_push(&firsts, first);
				*number = firsts.count;
			}
			if (first->sequence < firsts.items[*number - 1]->sequence)
				firsts.items[*number - 1] = first;
		}
	}
	vector_for_each(first, &firsts) {
		if ((*first)->sequence && (*first)->begin_cycles > cycles)
			cycles = (*first)->begin_cycles;
	}
	hash_map_deinit(&by_stream);
	vector_deinit(&firsts);
	return cycles;
}

static void note_latest(const struct packet *packet, void *latest)
{
	uint64_t end = packet->end_cycles == UINT64_MAX ? 0 : packet->end_cycles;
	uint64_t *cycles = latest;

	end = MAX(end, packet->begin_cycles);
	*cycles = MAX(*cycles, end);
}

/* A session that stops closes a last packet in each stream. Returns 0 if the time is unknown. */
static int64_t find_end(const struct trace_group *group)
{
	const struct clock_class *clock =
		group->class->clocks.count ? group->class->clocks.items[0] : NULL;
	uint64_t cycles = 0;
	double nanoseconds;

	vector_for_each(entry, &group->class->environment) {
		if (!entry->text && !strcmp(entry->name, EXPORT_END_ENTRY))
			return entry->number < INT64_C(1) << 62 ? entry->number : 0;
	}
	if (!clock || !clock->frequency || !group->has_usual_packets)
		return 0;
	vector_for_each(directory, &group->directories) {
		vector_for_each(file, &(*directory)->files)
			packets_scan(file->path, note_latest, &cycles);
	}
	nanoseconds = 1e9 * ((double) clock->offset_seconds +
			     ((double) clock->offset_cycles + (double) cycles) /
				     (double) clock->frequency);
	return nanoseconds > 0 && nanoseconds < 0x1p62 ? (int64_t) nanoseconds : 0;
}

static bool has_usual_header(const struct trace_class *trace)
{
	static const char *const names[] = { "magic", "uuid", "stream_id", "stream_instance_id" };
	const struct field_class *member =
		trace->packet_header ? trace->packet_header->children : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++, member = member->next) {
		if (!member || strcmp(member->name, names[i]) != 0)
			return false;
	}
	/* babeltrace2 writes the same header, but begins the context with the packet's size. */
	vector_for_each(stream, &trace->streams) {
		const struct field_class *context = (*stream)->packet_context;

		if (context && context->children && context->children->meaning == MEANS_PACKET_BITS)
			return false;
	}
	return !member;
}

static void drop_metadata(struct trace_group *group)
{
	free(group->metadata.text);
	trace_class_destroy(group->class);
}

static struct trace_group *find_group(trace_groups *groups, struct hash_map *by_uuid,
				      const char *uuid)
{
	uint32_t *number = uuid ? hash_map_slot(by_uuid, hash_buffer(uuid, strlen(uuid), 0)) : NULL;

	if (number && *number && groups->items)
		return &groups->items[*number - 1];
	vector_push(groups, (struct trace_group){ 0 });
	if (number)
		*number = groups->count;
	return &groups->items[groups->count - 1];
}

static void add_to_group(trace_groups *groups, struct hash_map *by_uuid,
			 const struct trace_directory *directory, struct trace_health *health)
{
	char *path = xformat("%s/metadata", directory->path);
	struct trace_group found = { .metadata = metadata_text_read(path) }, *group;

	free(path);
	found.class = metadata_parse(&found.metadata);
	health->damaged_files += found.metadata.is_cut;
	if (found.metadata.is_cut && !found.class->verdict && !found.class->streams.count) {
		drop_metadata(&found);
		return;
	}
	group = find_group(groups, by_uuid, found.class->uuid);
	vector_push(&group->directories, directory);
	group->has_cut_metadata |= found.metadata.is_cut;
	if (group->class && group->metadata.length >= found.metadata.length) {
		drop_metadata(&found);
		return;
	}
	drop_metadata(group);
	group->metadata = found.metadata;
	group->class = found.class;
}

void trace_groups_init(trace_groups *groups, const trace_directories *directories,
		       struct trace_health *health)
{
	struct hash_map by_uuid = { 0 };
	int64_t end;

	*groups = (trace_groups){ 0 };
	vector_for_each(directory, directories)
		add_to_group(groups, &by_uuid, directory, health);
	vector_for_each(group, groups) {
		group->has_usual_packets = has_usual_header(group->class);
		group->overlap_cycles = group->has_usual_packets ? find_overlap(group) : 0;
		health->lacks_beginning |= group->overlap_cycles != 0;
		end = find_end(group);
		health->end_time = MAX(health->end_time, end);
		if (end > health->own_end_time && !group->directories.items[0]->is_of_ros2)
			health->own_end_time = end;
	}
	hash_map_deinit(&by_uuid);
}

void trace_groups_deinit(trace_groups *groups)
{
	vector_for_each(group, groups) {
		drop_metadata(group);
		vector_deinit(&group->directories);
	}
	vector_deinit(groups);
}
