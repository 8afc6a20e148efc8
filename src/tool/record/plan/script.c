/* SPDX-License-Identifier: MIT */
#include "tool/record/plan/script.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tool/base/system/installation.h"
#include "tool/base/system/processors.h"
#include "tool/base/util/shell.h"
#include "tool/base/util/size.h"
#include "tool/record/plan/environment.h"

/* The prefix, and then the text as one quoted word. */
static void print_word(const char *prefix, const char *text)
{
	char *quoted = shell_quote(text);

	printf("%s%s", prefix, quoted);
	free(quoted);
}

static void print_command(const char *command, const struct channel *channel)
{
	printf("lttng %s %s --session=\"$session\"", command,
	       channel->in_kernel ? "--kernel" : "--userspace");
}

/* The request's filter can be long, so the script has it in a variable. */
static void print_filter(const char *filter, const char *of_request)
{
	if (of_request && !strcmp(filter, of_request))
		fputs(" --filter=\"$filter\"", stdout);
	else if (of_request && *filter == '!')
		fputs(" --filter='!'\"($filter)\"", stdout);
	else
		print_word(" --filter=", filter);
}

static void print_rule(const struct channel *channel, const struct rule *rule, const char *filter)
{
	print_command("enable-event", channel);
	printf(" --channel=%s", channel->name);
	print_word(" ", rule->event);
	if (rule->exclusions.count) {
		char *exclusions = strings_join(&rule->exclusions, ",");

		print_word(" \\\n\t--exclude=", exclusions);
		free(exclusions);
	}
	if (rule->filter)
		print_filter(rule->filter, filter);
	putchar('\n');
}

/* A script cannot watch the trace grow, so it has LTTng reuse two files for each CPU. */
static void print_bound(const struct channel *channel, uint64_t max_size)
{
	uint64_t file_size = max_size / possible_cpu_count() / 2;

	file_size -= file_size % channel->subbuffer_size;
	printf(" \\\n\t--tracefile-count=2 --tracefile-size=%s",
	       size_for_typing(file_size ? file_size : channel->subbuffer_size).text);
}

static void print_channel(const struct channel *channel, const char *filter, uint64_t max_size)
{
	putchar('\n');
	print_command("enable-channel", channel);
	printf(" %s \\\n\t--subbuf-size=%s --num-subbuf=%" PRIu64 " %s", channel->name,
	       size_for_typing(channel->subbuffer_size).text, channel->subbuffer_count,
	       channel->overwrites ? "--overwrite" : "--discard");
	if (channel->blocks)
		printf(" --blocking-timeout=%d", PLAN_BLOCKING_MICROSECONDS);
	if (channel->read_timer_microseconds)
		printf(" --read-timer=%u", channel->read_timer_microseconds);
	if (max_size)
		print_bound(channel, max_size);
	putchar('\n');
	print_command("add-context", channel);
	printf(" --channel=%s \\\n", channel->name);
	vector_for_each(context, &channel->contexts)
		print_word(context == channel->contexts.items ? "\t--type=" : " --type=", *context);
	putchar('\n');
	vector_for_each(rule, &channel->rules)
		print_rule(channel, rule, filter);
}

static void print_creation(const struct request *request, bool needs_links)
{
	print_word("session=", request->session_name);
	if (request->filter)
		print_word("\nfilter=", request->filter);
	printf("\nlttng create \"$session\"%s", request->snapshot ? " --snapshot" : "");
	if (request->url)
		print_word(" --set-url=", request->url);
	else
		print_word(" --output=", request->output);
	if (needs_links)
		puts("\nlinks=$(mktemp -d)  # LD_PRELOAD cannot hold a path with a space in it\n"
		     "trap 'lttng destroy \"$session\"; rm -r \"$links\"' EXIT");
	else
		puts("\ntrap 'lttng destroy \"$session\"' EXIT");
}

static void print_preloads(const struct plan *plan, const string_list *paths)
{
	puts("\npreload=");
	for (size_t i = 0; i < paths->count; i++) {
		if (is_preloadable_path(paths->items[i])) {
			print_word("preload=$preload", paths->items[i]);
		} else {
			print_word("ln -s ", paths->items[i]);
			printf(" \"$links\"\npreload=$preload$links/%s", plan->preloads.items[i]);
		}
		puts(i + 1 < paths->count ? ":" : "");
	}
}

static void print_run(const struct request *request, const struct plan *plan)
{
	string_list settings = environment_settings(request, plan);

	/* env runs the program itself, never a builtin or keyword of the same name. */
	fputs("status=0\nenv ", stdout);
	vector_for_each(setting, &settings)
		printf("%s ", *setting);
	fputs("\\\n\tLD_PRELOAD=\"$preload${LD_PRELOAD:+:$LD_PRELOAD}\" \\\n\t", stdout);
	for (char *const *word = request->command; *word; word++)
		print_word(word == request->command ? "" : " ", *word);
	puts(" || status=$?");
	if (request->snapshot) {
		fputs("lttng snapshot record --session=\"$session\"", stdout);
		if (request->max_size)
			printf(" --max-size=%s", size_for_typing(request->max_size).text);
		putchar('\n');
	}
	puts("exit $status");
	strings_deinit(&settings);
}

bool script_print(const struct request *request, const struct plan *plan)
{
	string_list paths = { 0 };
	bool needs_links = false;

	vector_for_each(name, &plan->preloads) {
		char *path = installation_require_library(*name);

		if (!path) {
			strings_deinit(&paths);
			return false;
		}
		vector_push(&paths, path);
		needs_links |= !is_preloadable_path(path);
	}
	puts("#!/bin/sh\n"
	     "# This session is on your own daemon, so it records your other traced programs too.\n"
	     "set -e\n"
	     "lttng() { command lttng \"$@\" >&2; }\n");
	print_creation(request, needs_links);
	vector_for_each(channel, &plan->channels)
		print_channel(channel, request->filter,
			      request->snapshot ? 0 : request->max_size / plan->channels.count);
	print_preloads(plan, &paths);
	puts("\nlttng start \"$session\"");
	print_run(request, plan);
	strings_deinit(&paths);
	return true;
}
