/* SPDX-License-Identifier: MIT */
/*
 * A visit delivers one order (attach_order.h) to a running process, and loads our library first if
 * need be. A child of ours does it, so that neither Ctrl-Z nor our own death stops it half-way.
 *
 * dlopen takes the loader's lock, whose holder may be waiting for a lock that the thread we stopped
 * holds. So if there are several threads, the stopped one only creates a new thread, which holds no
 * lock, does the rest, and ends. The thread of a single-threaded process does it all itself.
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
