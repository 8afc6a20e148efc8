/* Whether a running process can be recorded, as far as can be told without touching it. */
#ifndef TOOL_RECORD_ATTACH_ADMISSION_H
#define TOOL_RECORD_ATTACH_ADMISSION_H

#include <stdbool.h>

#include "tool/model/process_reader.h"

/* These end the tool with the cause and the cure. */
void admission_check_rights(pid_t pid);
void admission_check(pid_t pid, const struct process_reader *reader, uint64_t buffer_bytes);

bool admission_fears_seccomp(pid_t pid);

#endif
