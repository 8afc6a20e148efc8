/* SPDX-License-Identifier: MIT */
#include "tool/record/run/outcome_message.h"

#include <inttypes.h>

#include "tool/base/util/message.h"
#include "tool/base/util/shell.h"
#include "tool/base/util/size.h"

static char *describe_losses(const struct outcome *outcome, bool is_complete,
			     const struct request *request, const struct plan *plan)
{
	const struct trace_health *health = &outcome->health;

	if (is_complete && !outcome->are_losses_known)
		return xstrdup("not checked for losses (report checks them)");
	if (is_complete && outcome->has_rolled)
		return xstrdup("the last ones, as --keep asks");
	if (is_complete && outcome->is_outlived && !request->snapshot)
		return xstrdup("none lost while it was recorded");
	if (is_complete)
		return xstrdup(request->snapshot ? "a snapshot of the last ones" : "none lost");
	/* After a cut, the buffers fill up whatever their size. */
	if (outcome->is_cut)
		return xstrdup("its end is lost");
	if (!health->lost_events)
		return xstrdup("incomplete");
	return xformat("%" PRIu64 " events lost (try --buffer-size %s%s)%s", health->lost_events,
		       size_for_typing(4 * plan->buffer_size).text,
		       request->lossy ? ", or leave out --lossy" : "",
		       health->gaps.count ? ", incomplete" : "");
}

void outcome_print(const struct outcome *outcome, bool is_complete, const struct request *request,
		   const struct plan *plan)
{
	char *losses = describe_losses(outcome, is_complete, request, plan);
	struct size_text size = size_for_reading(outcome->has_events ? outcome->size : 0);

	if (request->url) {
		message_note("%s%sevents, %s, sent to %s as %s. Next, there: " TOOL_NAME
			     " report ~/lttng-traces/*/%s*",
			     outcome->is_size_known ? size.text : "",
			     outcome->is_size_known ? " of " : "", losses, request->url,
			     request->session_name, request->session_name);
	} else {
		const bool can_report = outcome->has_events || request->pids.count;
		char *operand = shell_quote(can_report ? request->output : request->command[0]);

		message_note("%s of events, %s, in %s. Next: " TOOL_NAME " %s %s", size.text,
			     losses, request->output, can_report ? "report" : "doctor", operand);
		free(operand);
	}
	free(losses);
}
