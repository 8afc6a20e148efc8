/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/source.h"

#include <string.h>

#include "tool/read/ctf/library_reader.h"
#include "tool/read/decode/direct_reader.h"
#include "tool/read/trace/unpacker.h"

#define READER_VARIABLE "LTTNG_CALLSTACK_READER"

static const struct trace_group *find_verdict(const trace_groups *groups,
					      enum metadata_verdict verdict)
{
	vector_for_each(group, groups) {
		if (group->class->verdict == verdict)
			return group;
	}
	return NULL;
}

static const struct trace_group *find_ctf2(const trace_groups *groups)
{
	vector_for_each(group, groups) {
		if (group->metadata.is_ctf2)
			return group;
	}
	return NULL;
}

static char *explain_damage(const char *path, const char *detail)
{
	return xformat(
		"cannot read the trace '%s': its metadata is damaged, or newer than this libbabeltrace2. If its session still runs, run 'lttng stop' first; otherwise record again. (%s)",
		path, detail);
}

static char *read_with_library(const char *path, const trace_groups *groups,
			       const struct source_listener *listener, struct trace_health *health)
{
	const struct trace_group *foreign = find_verdict(groups, METADATA_FOREIGN);
	char *cause, *error;

	if (find_ctf2(groups) && !library_reader_knows_ctf2())
		return xformat(
			"cannot read the trace '%s': it is in CTF 2, and needs libbabeltrace2 because %s%s. This build has libbabeltrace2 2.0, which reads only CTF 1.8. Build with 2.1 or later, or record with 'lttng create --trace-format=ctf-1.8'.",
			path, foreign ? "its metadata has " : READER_VARIABLE " says so",
			foreign ? foreign->class->objection : "");
	if (!library_reader_is_installed())
		return xstrdup(MISSING_CTF_PLUGIN);
	cause = library_reader_run(groups, listener, health);
	error = cause ? explain_damage(path, cause) : NULL;
	free(cause);
	return error;
}

static char *read_groups(const char *path, const trace_groups *groups,
			 const struct source_listener *listener, struct trace_health *health)
{
	const struct trace_group *too_large = find_verdict(groups, METADATA_TOO_LARGE);
	const char *choice = getenv(READER_VARIABLE) ?: "";
	bool only_direct = !strcmp(choice, "direct"), only_library = !strcmp(choice, "babeltrace2");

	if (*choice && !only_direct && !only_library)
		return xformat(READER_VARIABLE
			       " is '%s'. Make it direct or babeltrace2, or unset it.",
			       choice);
	if (!groups->count && (health->is_being_recorded || health->was_abandoned))
		return xformat(
			"cannot read the trace '%s': %s", path,
			health->is_being_recorded
				? "the recording is still running, and LTTng has not described its events yet. Wait until record has ended."
				: "record was killed before LTTng had described its events. Record again.");
	if (!groups->count)
		return explain_damage(path, "It ends before it declares a stream.");
	if (too_large)
		return xformat(
			"cannot read the trace '%s': its metadata has %s, which is past the limit and far past what LTTng writes. Move that directory away to read the rest.",
			too_large->directories.items[0]->path, too_large->class->objection);
	if (!only_library && direct_reader_run(groups, listener, health))
		return NULL;
	if (!only_direct)
		return read_with_library(path, groups, listener, health);
	return xformat(
		"only libbabeltrace2 can read the trace '%s': its metadata has %s. Unset " READER_VARIABLE
		".",
		path, find_verdict(groups, METADATA_FOREIGN)->class->objection);
}

/* The reading that follows reports any trouble. */
static void find_starts(const char *path, const trace_groups *groups, struct unpacker *unpacker)
{
	struct source_listener searching = unpacker_search(unpacker);
	struct trace_health ignored = { 0 };

	free(read_groups(path, groups, &searching, &ignored));
	trace_health_deinit(&ignored);
}

char *source_read(const char *path, const string_list *other_paths,
		  const struct source_listener *listener, struct trace_health *ret)
{
	trace_directories directories;
	trace_groups groups;
	char *error;

	*ret = (struct trace_health){ 0 };
	error = trace_directories_find(path, other_paths, &directories, ret);
	if (!error) {
		struct unpacker unpacker;
		struct source_listener unpacking = unpacker_init(&unpacker, listener, ret);

		trace_groups_init(&groups, &directories, ret);
		if (ret->lacks_beginning)
			find_starts(path, &groups, &unpacker);
		error = read_groups(path, &groups, &unpacking, ret);
		unpacker_finish(&unpacker);
		trace_health_discount_retries(ret);
		trace_groups_deinit(&groups);
	}
	trace_directories_deinit(&directories);
	return error;
}
