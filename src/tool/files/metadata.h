/*
 * Metadata that libbabeltrace2 2.0 does not survive. It loops for ever on a packet that is cut
 * short, and aborts on a channel that has one of our contexts and no event.
 */
#ifndef TOOL_FILES_METADATA_H
#define TOOL_FILES_METADATA_H

#include <stdbool.h>
#include <stdint.h>

bool metadata_needs_repair(const char *path);

/*
 * Writes a safe copy of the declarations that are whole, and gives their text for the caller to
 * free. Returns whether anything was left out.
 */
bool metadata_copy_readable(const char *from, const char *to, char **ret_text);

/* One stream file of such a class makes libbabeltrace2 refuse the whole trace. */
bool metadata_lacks_stream_class(const char *text, uint32_t id);

#endif
