/* The filters for --under and --under-library, with a warning if the program has no such thing. */
#ifndef DOCTOR_UNDER_H
#define DOCTOR_UNDER_H

#include "doctor/findings.h"
#include "doctor/target.h"

/* The unwinder is as in session/stack_filter.h. The caller frees the result. */
char *under_function(struct findings *findings, const struct target *target, const char *function,
		     const char *unwinder);
char *under_library(struct findings *findings, const struct target *target, const char *library,
		    const char *unwinder);

#endif
