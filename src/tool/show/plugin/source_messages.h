/* SPDX-License-Identifier: MIT */
/* The plugin's stream and events, whose common context has the thread and the named frames. */
#ifndef TOOL_SHOW_PLUGIN_SOURCE_MESSAGES_H
#define TOOL_SHOW_PLUGIN_SOURCE_MESSAGES_H

#include "tool/analyse/caveats/caveats.h"
#include "tool/show/plugin/message_maker.h"
#include "tool/show/plugin/parameters.h"

/* The reader must have met the trace's channels, since the environment comes from them. */
const bt_message *message_of_stream_beginning(struct message_maker *maker,
					      const struct parameters *parameters);
const bt_message *message_of_event(struct message_maker *maker, const struct parameters *parameters,
				   const struct event *event);

/* An event that says what the trace lacks, so that this is not lost in a conversion. */
const bt_message *message_of_caveat(struct message_maker *maker,
				    const struct parameters *parameters,
				    const struct caveat *caveat);

#endif
