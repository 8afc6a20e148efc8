/* SPDX-License-Identifier: MIT */
/* record's options, and the request that they make. */
#ifndef TOOL_CLI_RECORD_REQUEST_H
#define TOOL_CLI_RECORD_REQUEST_H

#include "tool/cli/options.h"
#include "tool/doctor/findings.h"
#include "tool/doctor/target.h"
#include "tool/record/plan/request.h"

extern const struct cli_option record_options[];

/* Ends the tool with a message on bad usage. */
void request_init(struct request *request, const struct cli_arguments *arguments);

/* Sets the request's filter from --filter, --under and --under-library. */
void request_set_filter(struct request *request, const struct cli_arguments *arguments,
			const struct target *target, struct findings *findings);

#endif
