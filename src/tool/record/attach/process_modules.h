/* SPDX-License-Identifier: MIT */
/* The modules that a running process has mapped, even if their files have been replaced since. */
#ifndef TOOL_RECORD_ATTACH_PROCESS_MODULES_H
#define TOOL_RECORD_ATTACH_PROCESS_MODULES_H

#include "tool/base/system/proc_files.h"
#include "tool/model/process_reader.h"

/*
 * Lists the modules with code. With copies_memory, one that cannot be opened is read from memory.
 */
process_module_list process_modules_open(pid_t pid, const mapping_list *mappings,
					 bool copies_memory);
void process_modules_close(process_module_list *modules);

#endif
