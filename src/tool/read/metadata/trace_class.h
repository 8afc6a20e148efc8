/* SPDX-License-Identifier: MIT */
/* What a trace's metadata declares, in one form for CTF 1.8 and CTF 2. */
#ifndef TOOL_READ_METADATA_TRACE_CLASS_H
#define TOOL_READ_METADATA_TRACE_CLASS_H

#include <stdbool.h>

#include "tool/base/util/string_pool.h"

/* doc/trace-format.md documents these limits. */
enum {
	MAX_NESTING = 32,
	MAX_MEMBERS = 1024,  /* of a structure or a variant */
	MAX_PARTS = 1000000, /* fields, labels and classes in all, with aliases written out */
};

enum {
	MAX_ALIGNMENT_BITS = 512,
	MAX_SOURCES = 256,
};

enum field_type {
	FIELD_INTEGER,
	FIELD_REAL,
	FIELD_STRING, /* ends in a NUL */
	FIELD_STRUCTURE,
	FIELD_ARRAY, /* also a blob, and a string that has a length */
	FIELD_VARIANT,
};

/* What an integer in a header tells the reader. */
enum field_meaning {
	MEANS_NOTHING,
	MEANS_MAGIC,
	MEANS_STREAM_CLASS,
	MEANS_STREAM,
	MEANS_CLOCK,
	MEANS_CONTENT_BITS,
	MEANS_PACKET_BITS,
	MEANS_SEQUENCE,
	MEANS_DISCARDED,
	MEANS_EVENT_CLASS,
	MEANS_CPU, /* CTF has no role for this field, so it is found by name */
	MEANING_LIMIT
};

enum field_scope {
	SCOPE_NEAREST, /* a path starts at the nearest structure that has its first name */
	SCOPE_PACKET_HEADER,
	SCOPE_PACKET_CONTEXT,
	SCOPE_EVENT_HEADER,
	SCOPE_EVENT_CONTEXT,
	SCOPE_PAYLOAD,
	SCOPE_LIMIT
};

enum byte_order {
	ORDER_OF_TRACE,
	ORDER_LITTLE,
	ORDER_BIG,
};

/* Values of an enumeration that share a label, or of a selector that choose one option. */
struct value_range {
	uint64_t low, high; /* with their signs extended */
	const char *label;
	const struct field_class *option;
	struct value_range *next;
};

struct path_step {
	const char *name;
	struct path_step *next;
};

struct field_class {
	enum field_type type;
	const char *name;   /* in the trace's strings, so equal names are equal pointers */
	unsigned alignment; /* in bits */
	struct field_class *children; /* members, options, or the element */
	struct field_class *next;
	struct value_range *ranges;

	unsigned bits;
	enum byte_order order;
	enum field_meaning meaning;
	bool is_signed, is_hexadecimal, is_character;
	const char *clock;

	uint64_t length;	/* of an array that has no path */
	struct path_step *path; /* to the field that gives the length, or that selects */
	enum field_scope origin;

	/* Set when the fields are linked. */
	const struct field_class *source; /* where the path leads */
	unsigned source_number;		  /* from 1 within its scope, if a path leads here */
};

struct clock_class {
	const char *name;
	uint64_t frequency;
	int64_t offset_seconds;
	uint64_t offset_cycles;
};

struct event_class {
	uint64_t id, stream_id;
	const char *name;
	struct field_class *payload; /* or NULL */
};

struct stream_class {
	uint64_t id;
	const char *clock_name;
	const struct clock_class *clock;
	struct field_class *packet_context, *event_header, *event_context; /* each may be NULL */
	VECTOR(struct event_class *) events;
};

struct environment_entry {
	const char *name;
	const char *text; /* NULL if the entry is a number */
	int64_t number;
};

enum metadata_verdict {
	METADATA_ACCEPTED,
	METADATA_FOREIGN, /* not as LTTng writes it, so libbabeltrace2 must read it */
	METADATA_TOO_LARGE,
};

struct trace_class {
	enum metadata_verdict verdict;
	char *objection; /* what was not accepted, as a noun phrase; or NULL */

	const char *uuid; /* or NULL */
	enum byte_order order;
	const char *host, *procname, *domain; /* each may be NULL */
	int64_t pid;
	VECTOR(struct environment_entry) environment;
	struct field_class *packet_header;
	VECTOR(struct clock_class *) clocks;
	VECTOR(struct stream_class *) streams;
	VECTOR(struct event_class *) events;
	struct hash_map streams_by_id; /* index + 1 */
	unsigned source_count;	       /* the most in any scope */

	struct string_pool strings;
	VECTOR(void *) parts;
};

void trace_class_destroy(struct trace_class *trace);

/*
 * Rejects the metadata, with a verdict and a reason. Only the first objection is kept. The parsers
 * do not stop at once: they continue with zeroes, and check the verdict later.
 */
void trace_class_object(struct trace_class *trace, enum metadata_verdict verdict,
			const char *format, ...) PRINTF_LIKE(3);

/* Returns zeroed memory, which is freed with the class. */
void *trace_class_allocate(struct trace_class *trace, size_t size) NEVER_NULL;
struct field_class *trace_class_add_field(struct trace_class *trace, enum field_type type);
void trace_class_add_stream(struct trace_class *trace, struct stream_class *stream);

/*
 * These two reject the metadata if it exceeds the limit, and return whether it is still accepted.
 */
bool trace_class_may_nest(struct trace_class *trace, unsigned depth);
bool trace_class_may_have_members(struct trace_class *trace, size_t count);

/* Adds an entry to the environment. The text is NULL if the entry is a number. */
void trace_class_set_environment(struct trace_class *trace, const char *name, const char *text,
				 int64_t number);

static inline struct stream_class *trace_class_stream(const struct trace_class *trace, uint64_t id)
{
	uint32_t number = hash_map_get(&trace->streams_by_id, id);

	return number ? trace->streams.items[number - 1] : NULL;
}

static inline bool value_range_holds(const struct value_range *range, uint64_t value)
{
	return value - range->low <= range->high - range->low;
}

static inline bool field_is_text_array(const struct field_class *field)
{
	return field->type == FIELD_ARRAY && field->children->is_character &&
	       field->children->bits == 8 && field->children->alignment == 8;
}

#endif
