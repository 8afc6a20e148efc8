/* SPDX-License-Identifier: MIT */
#include "tool/read/metadata/metadata.h"

#include "tool/read/metadata/ctf2.h"
#include "tool/read/metadata/field_links.h"
#include "tool/read/metadata/tsdl.h"

enum {
	MAX_CLOCKS = 16
};

static void link_stream(struct trace_class *trace, struct stream_class *stream)
{
	field_links_make(trace, stream->packet_context, SCOPE_PACKET_CONTEXT, &stream->clock_name);
	field_links_make(trace, stream->event_header, SCOPE_EVENT_HEADER, &stream->clock_name);
	field_links_make(trace, stream->event_context, SCOPE_EVENT_CONTEXT, NULL);
	vector_for_each(clock, &trace->clocks) {
		if ((*clock)->name == stream->clock_name && (*clock)->frequency)
			stream->clock = *clock;
	}
	if (!stream->clock)
		trace_class_object(trace, METADATA_FOREIGN, "a stream with no clock");
}

static void link_all(struct trace_class *trace)
{
	if (trace->clocks.count > MAX_CLOCKS)
		trace_class_object(trace, METADATA_FOREIGN, "many clocks");
	field_links_make(trace, trace->packet_header, SCOPE_PACKET_HEADER, NULL);
	for (size_t i = 0; i < trace->streams.count && !trace->verdict; i++)
		link_stream(trace, trace->streams.items[i]);
	vector_for_each(event, &trace->events) {
		struct stream_class *stream = trace_class_stream(trace, (*event)->stream_id);

		/* LTTng 2.13 declares some events before their stream, which a cut may then take.
		 */
		if (!stream)
			continue;
		field_links_make(trace, (*event)->payload, SCOPE_PAYLOAD, NULL);
		vector_push(&stream->events, *event);
	}
}

struct trace_class *metadata_parse(const struct metadata_text *text)
{
	struct trace_class *trace = xcalloc(1, sizeof(*trace));

	if (text->is_too_large)
		trace_class_object(trace, METADATA_TOO_LARGE, "more than %d MiB",
				   MAX_METADATA_MEBIBYTES);
	else if (text->is_ctf2)
		ctf2_parse(trace, text->text);
	else
		tsdl_parse(trace, text->text);
	if (!trace->verdict)
		link_all(trace);
	return trace;
}
