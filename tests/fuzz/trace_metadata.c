/* SPDX-License-Identifier: MIT */
/* The input is a metadata file, which is parsed and compiled. */
#include <string.h>

#include "fuzz.h"
#include "tool/read/decode/decoding_plan.h"
#include "tool/read/metadata/metadata.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct metadata_text text =
		metadata_text_from_bytes(memcpy(xcalloc(size + 1, 1), data, size), size);
	struct trace_class *trace = metadata_parse(&text);
	struct decoding_plan plan;

	assert(text.length == strlen(text.text));
	if (!trace->verdict) {
		decoding_plan_init(&plan, trace);
		decoding_plan_deinit(&plan);
	}
	assert(!trace->verdict == !trace->objection);
	trace_class_destroy(trace);
	free(text.text);
	return 0;
}
