/* The events of ROS 2's provider that name and time a callback, with the fields that matter. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER ros2
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "report/ros2_events.h"

#if !defined(TESTS_ROS2_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TESTS_ROS2_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
#define HANDLE(name, value) lttng_ust_field_integer_hex(const void *, name, value)
#define ROS2_EVENT(name, fields) \
	LTTNG_UST_TRACEPOINT_EVENT(ros2, name, \
		LTTNG_UST_TP_ARGS(const void *, key, const void *, owner, const char *, text), \
		LTTNG_UST_TP_FIELDS(fields lttng_ust_field_unused(owner) lttng_ust_field_unused(text)))

ROS2_EVENT(rcl_node_init, HANDLE(node_handle, key) lttng_ust_field_string(node_name, text)
	lttng_ust_field_string(namespace, "/arm"))
ROS2_EVENT(rcl_subscription_init, HANDLE(subscription_handle, key) HANDLE(node_handle, owner)
	lttng_ust_field_string(topic_name, text))
ROS2_EVENT(rclcpp_subscription_init, HANDLE(subscription, key) HANDLE(subscription_handle, owner))
ROS2_EVENT(rclcpp_subscription_callback_added, HANDLE(callback, key) HANDLE(subscription, owner))
ROS2_EVENT(rcl_timer_init, HANDLE(timer_handle, key) lttng_ust_field_integer(long, period, 2500000))
ROS2_EVENT(rclcpp_timer_callback_added, HANDLE(callback, key) HANDLE(timer_handle, owner))
ROS2_EVENT(rclcpp_timer_link_node, HANDLE(timer_handle, key) HANDLE(node_handle, owner))
ROS2_EVENT(rcl_service_init, HANDLE(service_handle, key) HANDLE(node_handle, owner)
	lttng_ust_field_string(service_name, text))
ROS2_EVENT(rclcpp_service_callback_added, HANDLE(callback, key) HANDLE(service_handle, owner))
ROS2_EVENT(rclcpp_callback_register, HANDLE(callback, key) lttng_ust_field_string(symbol, text))
ROS2_EVENT(callback_start, HANDLE(callback, key))
ROS2_EVENT(callback_end, HANDLE(callback, key))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
