/*
 * Waits for the named trigger to fire, and prints the first string that it captured.
 *
 *     cc -O2 -o listener listener.c $(pkg-config --cflags --libs lttng-ctl)
 */
#include <lttng/lttng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char *message)
{
	fprintf(stderr, "listener: %s\n", message);
	exit(1);
}

static const struct lttng_condition *find_condition(const char *wanted)
{
	struct lttng_triggers *triggers;
	unsigned count = 0;

	if (lttng_list_triggers(&triggers) != LTTNG_OK)
		fail("no session daemon answers");
	lttng_triggers_get_count(triggers, &count);
	for (unsigned i = 0; i < count; i++) {
		const struct lttng_trigger *trigger = lttng_triggers_get_at_index(triggers, i);
		const char *name;

		if (lttng_trigger_get_name(trigger, &name) == LTTNG_TRIGGER_STATUS_OK &&
		    strcmp(name, wanted) == 0)
			return lttng_trigger_get_const_condition(trigger);
	}
	fail("no trigger has that name; see lttng list-triggers");
	return NULL;
}

static const char *first_capture(struct lttng_notification *notification)
{
	const struct lttng_event_field_value *captures, *value;
	const char *text;

	if (lttng_evaluation_event_rule_matches_get_captured_values(
		    lttng_notification_get_evaluation(notification), &captures) ||
	    lttng_event_field_value_array_get_element_at_index(captures, 0, &value) ||
	    lttng_event_field_value_string_get_value(value, &text))
		fail("the trigger captured no string");
	return text;
}

int main(int argc, char **argv)
{
	const struct lttng_condition *condition;
	struct lttng_notification_channel *channel;
	struct lttng_notification *notification;

	if (argc != 2)
		fail("usage: listener TRIGGER");
	condition = find_condition(argv[1]);
	channel = lttng_notification_channel_create(lttng_session_daemon_notification_endpoint);
	if (!channel || lttng_notification_channel_subscribe(channel, condition))
		fail("cannot subscribe");
	fputs("Listening\n", stderr);
	if (lttng_notification_channel_get_next_notification(channel, &notification))
		fail("the session daemon has gone");
	puts(first_capture(notification));
	lttng_notification_destroy(notification);
	lttng_notification_channel_destroy(channel);
	return 0;
}
