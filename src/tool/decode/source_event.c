#include "tool/decode/source_event.h"

#include <stdio.h>

char *source_hex(const struct source_event *event, enum role role)
{
	struct plain_value bytes = source_array(event, role);
	char *text = xcalloc(bytes.number + 1, 2);

	for (uint64_t i = 0; i < bytes.number; i++)
		sprintf(text + 2 * i, "%02x", ((const uint8_t *) bytes.data)[i]);
	return text;
}
