/* SPDX-License-Identifier: MIT */
/*
 * Makes a running trace readable where LTTng refuses to write its metadata on a timer. An
 * up-to-date copy, the stand-in, takes the name "metadata", and LTTng's own file becomes
 * ".metadata".
 */
#ifndef TOOL_RECORD_RESCUE_METADATA_STAND_IN_H
#define TOOL_RECORD_RESCUE_METADATA_STAND_IN_H

#include "tool/record/rescue/metadata_backup.h"

/* Call it often. */
void metadata_stand_in_update(struct metadata_backup *backup, const char *output);

/* Puts LTTng's files back. Call it before LTTng moves their directories. */
void metadata_stand_in_remove(struct metadata_backup *backup, const char *output);

#endif
