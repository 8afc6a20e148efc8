/* SPDX-License-Identifier: MIT */
/* record's options, and their translation into a struct request. */
#ifndef TOOL_CLI_RECORD_REQUEST_H
#define TOOL_CLI_RECORD_REQUEST_H

#include "tool/cli/options.h"
#include "tool/record/plan/request.h"

extern const struct cli_option *const record_option_tables[];

/* Ends the tool with a message on bad usage. Returns false after any other error. */
bool request_init(struct request *request, const struct cli_arguments *arguments);

#endif
