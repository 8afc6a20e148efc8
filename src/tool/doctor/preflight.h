/* SPDX-License-Identifier: MIT */
/*
 * What record finds out from the program before it starts: whether the program can be recorded, and
 * which symbols --under stands for. Doubts are printed as warnings.
 */
#ifndef TOOL_DOCTOR_PREFLIGHT_H
#define TOOL_DOCTOR_PREFLIGHT_H

#include "tool/doctor/findings.h"
#include "tool/record/plan/request.h"

/* Sets request->filter. Returns 0, or prints an error and returns record's exit status. */
int preflight_run(struct findings *findings, struct request *request);

#endif
