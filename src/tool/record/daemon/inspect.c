/* SPDX-License-Identifier: MIT */
#include "tool/record/daemon/inspect.h"

#include <errno.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <lttng/lttng.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"

#define USER_CHANNELS "/sessions/session/domains/domain[type='UST']/channels/channel"

/* Adds, for each node that the query finds, the string that the expression makes of it. */
static void add_texts(string_list *texts, xmlXPathContext *xpath, xmlNode *from, const char *query,
		      const char *expression)
{
	xmlXPathObject *found = xmlXPathNodeEval(from, (const xmlChar *) query, xpath);

	for (int i = 0; found && i < xmlXPathNodeSetGetLength(found->nodesetval); i++) {
		xmlXPathObject *text = xmlXPathNodeEval(found->nodesetval->nodeTab[i],
							(const xmlChar *) expression, xpath);

		if (text && text->stringval)
			strings_add_unique(texts, "%s", (const char *) text->stringval);
		xmlXPathFreeObject(text);
	}
	xmlXPathFreeObject(found);
}

static void read_channel(struct inspection *inspection, xmlXPathContext *xpath, xmlNode *node)
{
	string_list name = { 0 };

	add_texts(&name, xpath, node, "name", "string()");
	vector_for_each(channel, &inspection->channels) {
		if (!strings_contain(&name, channel->name))
			continue;
		add_texts(&channel->events, xpath, node, "events/event[enabled='true']/name",
			  "string()");
		add_texts(&channel->contexts, xpath, node, "contexts/context/type", "string()");
		add_texts(&channel->contexts, xpath, node, "contexts/context/app",
			  "concat('$app.', provider_name, ':', ctx_name)");
	}
	strings_deinit(&name);
}

static bool read_saved_session(struct inspection *inspection, const char *path)
{
	xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET | XML_PARSE_NOERROR);
	xmlXPathContext *xpath = document ? xmlXPathNewContext(document) : NULL;
	xmlXPathObject *found = xpath ? xmlXPathEval((const xmlChar *) USER_CHANNELS, xpath) : NULL;
	const bool is_read = found;

	for (int i = 0; found && i < xmlXPathNodeSetGetLength(found->nodesetval); i++)
		read_channel(inspection, xpath, found->nodesetval->nodeTab[i]);
	xmlXPathFreeObject(found);
	xmlXPathFreeContext(xpath);
	xmlFreeDoc(document);
	return is_read ||
	       message_failure(
		       "cannot read the session's description, which the daemon saved as %s", path);
}

/* liblttng-ctl cannot list a channel's contexts, but a saved session shows them. */
static bool read_rules_and_contexts(struct inspection *inspection, const char *session_name)
{
	struct lttng_save_session_attr *saving;
	char directory[] = "/tmp/" TOOL_NAME "-XXXXXX";
	bool is_read;
	char *path;
	int result;

	if (!mkdtemp(directory))
		return message_failure("cannot make a directory in /tmp: %s", strerror(errno));
	saving = require_allocated(lttng_save_session_attr_create());
	lttng_save_session_attr_set_session_name(saving, session_name);
	lttng_save_session_attr_set_output_url(saving, directory);
	result = lttng_save_session(saving);
	lttng_save_session_attr_destroy(saving);
	path = xformat("%s/%s.lttng", directory, session_name);
	is_read = result >= 0 ? read_saved_session(inspection, path)
			      : message_failure("the daemon would not describe the session: %s",
						lttng_strerror(result));
	/* A file that cannot be parsed stays, since the error names it. */
	if (is_read || result < 0)
		unlink(path);
	rmdir(directory);
	free(path);
	return is_read;
}

static void list_channels(struct inspection *inspection, struct lttng_handle *handle)
{
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(handle, &channels);

	for (int i = 0; i < count; i++) {
		struct inspected_channel channel = {
			.name = xstrdup(channels[i].name),
			.is_enabled = channels[i].enabled,
			.subbuffer_size = channels[i].attr.subbuf_size,
		};

		lttng_channel_get_discarded_event_count(&channels[i], &channel.lost_events);
		vector_push(&inspection->channels, channel);
	}
	free(channels);
}

/* The tracepoints come grouped by process. */
static void list_programs(struct inspection *inspection, struct lttng_handle *handle)
{
	struct lttng_event *events = NULL;
	int count = lttng_list_tracepoints(handle, &events);

	for (int i = 0; i < count; i++) {
		if (!i || events[i].pid != events[i - 1].pid)
			vector_push(&inspection->programs,
				    (struct inspected_program){ .pid = events[i].pid });
		vector_push(&inspection->programs.items[inspection->programs.count - 1].tracepoints,
			    xstrdup(events[i].name));
	}
	free(events);
}

static bool find_session(struct inspection *inspection, const char *session_name)
{
	struct lttng_session *sessions = NULL;
	int count = lttng_list_sessions(&sessions);

	for (int i = 0; i < count; i++) {
		strings_add_unique(&inspection->session_names, "%s", sessions[i].name);
		if (strcmp(sessions[i].name, session_name) != 0)
			continue;
		inspection->is_started = sessions[i].enabled;
		if (sessions[i].path[0] == '/' && path_tree_size(sessions[i].path))
			inspection->output = xstrdup(sessions[i].path);
	}
	free(sessions);
	return strings_contain(&inspection->session_names, session_name);
}

enum inspection_result inspection_init(struct inspection *inspection, const char *session_name)
{
	struct lttng_domain domain = { .type = LTTNG_DOMAIN_UST };
	struct lttng_handle *handle;

	*inspection = (struct inspection){ 0 };
	if (lttng_session_daemon_alive() != 1)
		return INSPECTION_NO_DAEMON;
	if (!find_session(inspection, session_name))
		return INSPECTION_NO_SESSION;
	handle = lttng_create_handle(session_name, &domain);
	list_channels(inspection, handle);
	list_programs(inspection, handle);
	lttng_destroy_handle(handle);
	return read_rules_and_contexts(inspection, session_name) ? INSPECTED : INSPECTION_FAILED;
}

void inspection_deinit(struct inspection *inspection)
{
	vector_for_each(channel, &inspection->channels) {
		free(channel->name);
		strings_deinit(&channel->events);
		strings_deinit(&channel->contexts);
	}
	vector_for_each(program, &inspection->programs)
		strings_deinit(&program->tracepoints);
	vector_deinit(&inspection->channels);
	vector_deinit(&inspection->programs);
	strings_deinit(&inspection->session_names);
	free(inspection->output);
}
