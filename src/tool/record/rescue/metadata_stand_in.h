/* SPDX-License-Identifier: MIT */
/*
 * Makes a running trace readable where LTTng cannot be asked to write its metadata as it goes. A
 * copy takes the file's name, while LTTng goes on writing to its own under a hidden one.
 */
#ifndef TOOL_RECORD_RESCUE_METADATA_STAND_IN_H
#define TOOL_RECORD_RESCUE_METADATA_STAND_IN_H

#include "tool/record/rescue/metadata_backup.h"

/* Call it often. */
void metadata_stand_in_update(struct metadata_backup *backup, const char *output);

/* Puts LTTng's files back. Call it before LTTng moves their directories. */
void metadata_stand_in_remove(struct metadata_backup *backup, const char *output);

#endif
