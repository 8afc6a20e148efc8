/* SPDX-License-Identifier: MIT */
/*
 * Carries an order into a running process, loading our library first if need be. A child of ours
 * does it, which neither Ctrl-Z nor our own death stops half-way.
 *
 * Loading takes the loader's lock, whose holder may be waiting for one of the program's. So where
 * there are several threads, the borrowed one only starts a thread of our own, which holds no lock,
 * does the rest, and ends. A process's only thread has nobody to wait for, and does it all.
 */
#ifndef TOOL_RECORD_ATTACH_VISIT_H
#define TOOL_RECORD_ATTACH_VISIT_H

#include "protocol/control/attach_order.h"
#include "tool/model/process_reader.h"

enum visit_result {
	VISIT_UNFINISHED,
	VISIT_ANSWERED,
	VISIT_FOUND_NO_SAFE_POINT,
	VISIT_COULD_NOT_LOAD,
	VISIT_COULD_NOT_START_THREAD,
	VISIT_NOT_BEGUN, /* record itself has failed, and has printed an error */
};

enum visit_result visit_process(pid_t pid, const struct process_reader *reader, const char *library,
				struct attach_order *order, int patience_milliseconds);

#endif
