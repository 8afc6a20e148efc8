#include "tool/doctor/cures.h"

#include "tool/plan/event_rules.h"
#include "tool/system/installation.h"
#include "tool/util/size.h"

void cure_context_name(struct findings *findings)
{
	finding_cure(findings, "Make the session again, with lttng add-context -u -t " USUAL_CONTEXT
			       ". After the colon comes " CONTEXT_VALID_NAMES ".");
}

void cure_missing_provider(struct findings *findings)
{
	char *path = installation_library(PROVIDER_LIBRARY);

	finding_cure(findings, "Start the program with it: LD_PRELOAD=%s ./myapp",
		     findings_quote(findings,
				    path && is_preloadable_path(path) ? path : PROVIDER_LIBRARY));
	free(path);
}

void cure_lost_events(struct findings *findings, uint64_t subbuffer_size)
{
	uint64_t larger = 4 * MEBIBYTE;

	while (larger < 4 * subbuffer_size)
		larger *= 2;
	finding_cure(
		findings,
		"Record without --lossy, or with --buffer-size %s. By hand: lttng enable-channel -u "
		"--subbuf-size=%s --num-subbuf=16 --blocking-timeout=inf big, and run the program "
		"with LTTNG_UST_ALLOW_BLOCKING=1.",
		size_for_typing(16 * larger).text, size_for_typing(larger).text);
}

bool context_holds_addresses(const char *name)
{
	struct context_options options = { 0 };

	return context_name_parse(name, &options) &&
	       (options.form == CONTEXT_FORM_USER || options.form == CONTEXT_FORM_ID);
}
