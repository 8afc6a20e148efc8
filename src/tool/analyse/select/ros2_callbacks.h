/* SPDX-License-Identifier: MIT */
/* Names ROS 2's callbacks by their node, their topic or timer, and their function. */
#ifndef TOOL_ANALYSE_SELECT_ROS2_CALLBACKS_H
#define TOOL_ANALYSE_SELECT_ROS2_CALLBACKS_H

#include "tool/model/field.h"
#include "tool/model/trace_info.h"

#define ROS2_CALLBACK_START "ros2:callback_start"
#define ROS2_CALLBACK_END "ros2:callback_end"
#define ROS2_CALLBACK_FIELD "callback"

/*
 * What a handle in ROS's events stands for: a callback, a subscription, a timer, a service or a
 * node. Each has an owner, and the chain of owners leads from a callback to its node.
 */
struct ros2_entity {
	uint64_t owner; /* the owner's key, or 0 if it is not known */
	uint32_t text;	/* in the strings */
	uint32_t group; /* for a callback that has run since it was registered */
};

/* A callback whose registration does not name its function. */
struct nameless_callback {
	uint32_t group;
	uint32_t owners; /* the names of the node and the topic or timer, in the strings */
	const struct function *likeliest;
	uint32_t most_votes;
	bool is_bare; /* so far, its name holds its address */
};

struct running_callback {
	uint32_t nameless; /* index + 1, or 0 if it has a name */
	uint32_t stack;	   /* of its start */
};

typedef VECTOR(struct running_callback) running_callbacks;

/* The owner sets the first two members, and zeroes the others. */
struct ros2_callbacks {
	struct trace_info *trace;
	bool is_compared;
	struct field_value value;
	VECTOR(uint8_t) of_names;
	VECTOR(struct ros2_entity) entities;
	struct hash_map entities_by_key; /* index + 1 */
	VECTOR(struct nameless_callback) nameless;
	VECTOR(uint32_t) nameless_of_groups;  /* index + 1 */
	VECTOR(running_callbacks) of_threads; /* by number, the innermost last */
	struct hash_map seen_stacks, votes;
	struct hash_map roles_by_function; /* a cache of enum function_role */
};

/*
 * Call ros2_callbacks_add for every event, in order. For the start of a callback, then also call
 * ros2_callbacks_start, which returns the callback's group.
 */
void ros2_callbacks_add(struct ros2_callbacks *callbacks, const struct event *event, bool is_end);
uint32_t ros2_callbacks_start(struct ros2_callbacks *callbacks, const struct event *event,
			      const struct field_value *address);

/* Completes the groups' names from the stacks that were seen, and frees the rest. */
void ros2_callbacks_finish(struct ros2_callbacks *callbacks);

#endif
