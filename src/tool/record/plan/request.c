/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/request.h"

#include <ctype.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/record/plan/event_rules.h"

static void add_implied_sources(struct request *request)
{
	bool is_default = !request->patterns.count;

	for (EACH_SOURCE(source))
		is_default &= !(request->sources & source->id) || source->keeps_default;
	if (is_default) {
		request->sources |= SOURCE_HEAP;
		strings_add_unique(&request->patterns, "*");
	}
	for (EACH_SOURCE(source))
		request->sources |= request->sources & source->id ? source->implies : 0;
}

static bool needs_ordinary_events(const struct request *request)
{
	return request_has_filter(request) || request->prints_script ||
	       sources_named_by_patterns(request);
}

/* Such as "myapp-20250131-120000", of characters that LTTng accepts in a session's name. */
static char *name_session(const char *subject)
{
	time_t now = time(NULL);
	char date[32], *name;

	strftime(date, sizeof(date), "%Y%m%d-%H%M%S", localtime(&now));
	name = xformat("%.32s-%s", path_base_name(subject), date);
	for (char *byte = name; *byte; byte++) {
		if (!isalnum((unsigned char) *byte) && (*byte != '-' || byte == name))
			*byte = '_';
	}
	return name;
}

static bool choose_output(struct request *request, const char *typed)
{
	/* The process ID keeps apart recordings that start in the same second. */
	char *path = typed ? path_expand_home(typed)
			   : xformat("trace-%s-%d", request->session_name, (int) getpid());

	request->output = path_absolute(path);
	free(path);
	if (*request->output != '/')
		return message_failure("cannot find the current directory: %s", strerror(errno));
	/* LTTng refuses a path with ".." in it. */
	if (strstr(request->output, "/..")) {
		path = request->output;
		request->output = path_resolve(path);
		free(path);
	}
	for (size_t end = strlen(request->output); end > 1 && request->output[end - 1] == '/';)
		request->output[--end] = '\0';
	return true;
}

static bool check_sources(const struct request *request)
{
	if (request->sources & SOURCE_REALTIME && !NATIVE_WALKER)
		return message_failure(
			"--realtime needs our own unwinder, which is for x86-64, aarch64 and armhf. Here, use --heap, --waits and --faults.");
	for (EACH_SOURCE(source)) {
		if (request->sources & source->id && source->needs_packing && !request->is_packed)
			return message_failure(
				"--%s needs packed events. Leave out --no-compact, --print-script, any filter, and any -e for the heap's own events.",
				request->sources & SOURCE_REALTIME ? "realtime"
								   : source->flag.name);
	}
	return true;
}

bool request_complete(struct request *request, enum packing packing, const char *subject,
		      const char *output)
{
	add_implied_sources(request);
	request->is_packed = packing == PACKING_ALWAYS ||
			     (packing == PACKING_IF_POSSIBLE && !needs_ordinary_events(request));
	for (EACH_SOURCE(source)) {
		if (request->sources & source->id && source->needs_packer && !request->is_packed)
			return message_failure(
				"--%s needs packed events, so it cannot go with --no-compact, --filter, --under, --under-library, --stacks, or an -e that names the heap's events. Leave those out.",
				source->flag.name);
	}
	request->session_name = name_session(subject);
	return check_sources(request) && (request->url || choose_output(request, output));
}

void request_deinit(struct request *request)
{
	vector_deinit(&request->pids);
	strings_deinit(&request->patterns);
	strings_deinit(&request->kernel_events);
	strings_deinit(&request->conditions);
	strings_deinit(&request->under_functions);
	strings_deinit(&request->under_libraries);
	free(request->filter);
	free(request->context);
	free(request->output);
	free(request->session_name);
}
