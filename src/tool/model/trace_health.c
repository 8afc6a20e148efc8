/* SPDX-License-Identifier: MIT */
#include "tool/model/trace_health.h"

#define USUAL_CURE "Record again; 'man lttng-callstack-record' lists the limits."

void trace_health_add_gap(struct trace_health *health, const char *cause, const char *cure)
{
	vector_push(&health->gaps,
		    (struct trace_gap){ .cause = xstrdup(cause),
					.cure = xstrdup(cure && *cure ? cure : USUAL_CURE) });
}

void trace_health_add_missing_process(struct trace_health *health, const char *cause,
				      const char *cure)
{
	trace_health_add_gap(health, cause, cure);
	health->gaps.items[health->gaps.count - 1].is_missing_process = true;
}

void trace_health_add_remark(struct trace_health *health, const char *code, const char *cause,
			     const char *advice)
{
	vector_push(&health->remarks,
		    (struct trace_remark){ code, xstrdup(cause), xstrdup(advice), false });
}

void trace_health_add_death(struct trace_health *health, const char *cause, const char *advice,
			    bool is_crash)
{
	trace_health_add_remark(health, REMARK_CODE_SIGNAL, cause, advice);
	health->remarks.items[health->remarks.count - 1].is_crash = is_crash;
	health->has_crash |= is_crash;
}

void trace_health_deinit(struct trace_health *health)
{
	vector_for_each(remark, &health->remarks) {
		free(remark->cause);
		free(remark->advice);
	}
	vector_deinit(&health->remarks);
	vector_for_each(gap, &health->gaps) {
		free(gap->cause);
		free(gap->cure);
	}
	vector_deinit(&health->gaps);
	strings_deinit(&health->missing_files);
	*health = (struct trace_health){ 0 };
}
