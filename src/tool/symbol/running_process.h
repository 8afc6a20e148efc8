/* SPDX-License-Identifier: MIT */
/* Reads a running process's modules and stacks with libdw. */
#ifndef TOOL_SYMBOL_RUNNING_PROCESS_H
#define TOOL_SYMBOL_RUNNING_PROCESS_H

#include "tool/model/process_reader.h"

extern const struct process_reader running_process_reader;

#endif
