/* SPDX-License-Identifier: MIT */
#include "tool/doctor/cures.h"

void finding_of_diagnosis(struct findings *findings, const struct diagnosis *diagnosis)
{
	finding_problem(findings, "%s.", diagnosis->cause);
	finding_cure(findings, "%s", diagnosis->cure);
}

void finding_of_fault(struct findings *findings, enum session_fault fault)
{
	struct diagnosis diagnosis = diagnose_session_fault(fault);

	finding_of_diagnosis(findings, &diagnosis);
	diagnosis_deinit(&diagnosis);
}

static void give_cure(struct findings *findings, struct diagnosis diagnosis)
{
	finding_cure(findings, "%s", diagnosis.cure);
	diagnosis_deinit(&diagnosis);
}

void cure_context_name(struct findings *findings)
{
	give_cure(findings, diagnose_session_fault(FAULT_BAD_CONTEXT));
}

void cure_missing_provider(struct findings *findings)
{
	give_cure(findings, diagnose_session_fault(FAULT_NO_PROVIDER));
}

void cure_lost_events(struct findings *findings, uint64_t subbuffer_size, bool is_of_ros2)
{
	give_cure(findings, diagnose_lost_events(0, subbuffer_size, is_of_ros2));
}

bool context_holds_addresses(const char *name)
{
	struct context_options options = { 0 };

	return context_name_parse(name, &options) &&
	       (options.form == CONTEXT_FORM_USER || options.form == CONTEXT_FORM_ID);
}
