/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/format/tracer_library.h"
#include "tool/base/util/message.h"
#include "tool/doctor/checks.h"
#include "tool/doctor/cures.h"
#include "tool/read/files/directories.h"
#include "tool/read/files/metadata_text.h"
#include "tool/read/files/pack_file.h"
#include "tool/read/files/trace_files.h"
#include "tool/read/trace/summary.h"

enum {
	EVENTS_OF_A_GLANCE = 100000
};

static void check_losses(struct findings *findings, const struct trace_health *health)
{
	diagnosis_list diagnoses = diagnose_health(health);

	vector_for_each(diagnosis, &diagnoses) {
		/* A snapshot is made by overwriting. */
		if (!health->is_snapshot || strcmp(diagnosis->code, "lost-packets") != 0)
			finding_of_diagnosis(findings, diagnosis);
	}
	diagnoses_deinit(&diagnoses);
}

static void check_events(struct findings *findings, const struct trace_summary *summary)
{
	if (summary->program_event_count) {
		finding_ok(findings, "the trace has %" PRIu64 " events.",
			   summary->program_event_count);
		return;
	}
	finding_of_fault(findings, FAULT_NO_EVENTS);
}

static bool has_values(const struct trace_summary *summary)
{
	vector_for_each(context, &summary->contexts) {
		if (context->stacks || context->empty || context->errors)
			return true;
	}
	return false;
}

static void check_contexts(struct findings *findings, const struct trace_summary *summary)
{
	if (!summary->contexts.count && !summary->has_kernel_stacks)
		finding_of_fault(findings, summary->health.is_of_ros2 ? FAULT_NO_CONTEXT_IN_ROS2
								      : FAULT_NO_CONTEXT);
	if (summary->contexts.count && !has_values(summary) && !summary->has_kernel_stacks) {
		finding_problem(
			findings,
			"no event from a traced program went to a channel with the callstack context.");
		finding_cure(findings,
			     "Check that channel's events and filters: lttng list SESSION");
	}
	vector_for_each(context, &summary->contexts) {
		if (context->errors) {
			finding_problem(findings, "the context " CONTEXT_PREFIX "%s is misspelt.",
					context->name);
			cure_context_name(findings);
		} else if (context->empty && !context->stacks) {
			finding_problem(findings,
					"the context " CONTEXT_PREFIX
					"%s was added, but the provider was "
					"not loaded, so every stack is empty.",
					context->name);
			cure_missing_provider(findings);
		} else if (context->empty) {
			finding_note(findings,
				     "%" PRIu64
				     " events have no stack: their process had not loaded "
				     "the provider.",
				     context->empty);
		} else if (context->stacks) {
			finding_ok(findings,
				   "%" PRIu64 " events have a stack, as " CONTEXT_PREFIX "%s.",
				   context->stacks, context->name);
		}
	}
}

static bool has_addresses(const struct trace_summary *summary)
{
	vector_for_each(context, &summary->contexts) {
		if (context->stacks && context_holds_addresses(context->name))
			return true;
	}
	return false;
}

static void check_recorded_module(struct findings *findings, const struct summary_module *module)
{
	struct elf_info info;

	if (module->path[0] != '/' || tracer_library_of(module->path))
		return;
	if (!elf_info_init(&info, module->path)) {
		finding_problem(findings, "cannot read %s, so its frames have no names: %s.",
				module->path, strerror(errno));
		finding_cure(findings,
			     "Put it back, or give report a copy of its tree with --sysroot.");
		return;
	}
	if (*module->build_id && strcmp(module->build_id, info.build_id) != 0) {
		finding_problem(findings,
				"%s has changed since the recording, so its frames have no names.",
				module->path);
		finding_cure(findings,
			     "Record again, or give report the old build with --sysroot.");
	} else {
		check_module(findings, module->path, &info);
	}
	elf_info_deinit(&info);
}

/* A pack stores the names from the time of packing, so it stores these findings too. */
static void check_files(struct findings *findings, const struct trace_summary *summary,
			const char *path)
{
	char *error, *stored = xformat("%s/" PACK_MODULE_FINDINGS_FILE,
				       pack_file_directory(path, &error) ?: path);
	FILE *in = fopen(stored, "re");

	if (in) {
		findings_repeat(findings, in);
		fclose(in);
	} else {
		vector_for_each(module, &summary->modules)
			check_recorded_module(findings, module);
	}
	free(stored);
	free(error);
}

static void check_modules(struct findings *findings, const struct trace_summary *summary,
			  const char *path)
{
	if (has_addresses(summary) && !summary->modules.count)
		finding_of_fault(findings, FAULT_NO_MODULES);
	if (has_addresses(summary) && summary->lacks_vpid) {
		struct diagnosis diagnosis = diagnose_session_fault(FAULT_NO_PID);

		finding_note(findings, "%s. %s", diagnosis.cause, diagnosis.cure);
		diagnosis_deinit(&diagnosis);
	}
	check_files(findings, summary, path);
}

char *spell_module_findings(const char *path)
{
	struct trace_summary summary;
	char *text;
	size_t length;
	struct findings findings = { .out = memory_stream(&text, &length) };

	free(trace_summary_init(&summary, path, 0));
	check_files(&findings, &summary, path);
	trace_summary_deinit(&summary);
	fclose(findings.out);
	findings_deinit(&findings);
	return text;
}

static bool is_ctf2(const char *metadata_path)
{
	struct metadata_text metadata = metadata_text_read(metadata_path);

	free(metadata.text);
	return metadata.is_ctf2;
}

static bool is_export(const char *metadata_path)
{
	struct metadata_text metadata = metadata_text_read(metadata_path);
	const bool has_names = metadata.text && strstr(metadata.text, EXPORT_STACK_CONTEXT ";");

	free(metadata.text);
	return has_names;
}

/* Its parser takes the dot in a CTF 2 field's name, as in $app.callstack:user, for a path's. */
static void check_for_trace_compass(struct findings *findings, const struct trace_summary *summary,
				    const char *path)
{
	if (summary->contexts.count && trace_has_metadata(path, is_ctf2))
		finding_note(
			findings,
			"Trace Compass 12.0 and older cannot open this trace, because it is in CTF 2 and has an $app context. They say 'Variant tag not found'. "
			"Export it with: " TOOL_NAME
			" report %s --format ctf -o DIRECTORY. Or make the session with: lttng create --trace-format=ctf-1.8",
			findings_quote(findings, path));
}

/* In an export, a free has the context and no stack, which does not mean a missing provider. */
static void overlook_empty_values(struct trace_summary *summary)
{
	vector_for_each(context, &summary->contexts)
		context->empty = context->stacks ? 0 : context->empty;
}

void check_trace(struct findings *findings, const char *path)
{
	struct trace_summary summary;
	char *error = trace_summary_init(&summary, path, 0);

	if (error) {
		finding_problem(findings, "%s", error);
		finding_cure(findings, "If a recording left it empty, check the program: " TOOL_NAME
				       " doctor ./myapp");
	} else {
		check_events(findings, &summary);
		check_losses(findings, &summary.health);
		if (trace_has_metadata(path, is_export))
			overlook_empty_values(&summary);
		if (summary.program_event_count)
			check_contexts(findings, &summary);
		check_modules(findings, &summary, path);
		check_for_trace_compass(findings, &summary, path);
	}
	trace_summary_deinit(&summary);
	free(error);
}

void check_trace_so_far(struct findings *findings, const char *path)
{
	struct trace_summary summary;
	char *error = trace_summary_init(&summary, path, EVENTS_OF_A_GLANCE);

	if (!error && summary.program_event_count)
		check_contexts(findings, &summary);
	trace_summary_deinit(&summary);
	free(error);
}
