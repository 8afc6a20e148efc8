/* SPDX-License-Identifier: MIT */
/* record's last line: how large the trace is, whether events were lost, and what to run next. */
#ifndef TOOL_RECORD_RUN_OUTCOME_MESSAGE_H
#define TOOL_RECORD_RUN_OUTCOME_MESSAGE_H

#include "tool/record/run/recorder.h"

/* is_complete is report's verdict on the outcome's health, so that the two commands agree. */
void outcome_print(const struct outcome *outcome, bool is_complete, const struct request *request,
		   const struct plan *plan);

#endif
