/*
 * Fires ROS 2's events as rclcpp does. It says that it is ready, and for each line of its input
 * runs a timer, a subscription and a service ten times. They allocate 1, 3 and 0 times.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/ros2_events.h"

#include <cstdio>
#include <functional>
#include <memory>
#include <unistd.h>
#include <vector>

#define FIRE(name, key, owner, text) lttng_ust_tracepoint(ros2, name, key, owner, text)
#define KEPT __attribute__((noinline))

namespace rclcpp
{
struct Executor {
	static KEPT void execute_any(const std::function<void()> &callback)
	{
		FIRE(callback_start, &callback, nullptr, "");
		callback();
		FIRE(callback_end, &callback, nullptr, "");
	}
};
} // namespace rclcpp

struct Planner {
	std::vector<std::shared_ptr<int>> points;

	KEPT void on_scan()
	{
		for (int i = 0; i < 3; i++)
			points.push_back(std::make_shared<int>(i));
	}

	KEPT void tick()
	{
		points.assign(1, std::make_shared<int>(0));
	}
};

int main()
{
	Planner planner;
	std::function<void()> scan = std::bind(&Planner::on_scan, &planner);
	std::function<void()> tick = [&] { planner.tick(); }, reset = [] {};
	static char node, topic, subscription, timer, service, line[16];

	planner.points.reserve(4);
	FIRE(rcl_node_init, &node, nullptr, "planner");
	FIRE(rcl_subscription_init, &topic, &node, "/scan");
	FIRE(rclcpp_subscription_callback_added, &scan, &subscription, "");
	FIRE(rclcpp_callback_register, &scan, nullptr, "std::_Bind<void (Planner::*(Planner*))()>");
	FIRE(rclcpp_subscription_init, &subscription, &topic, "");
	FIRE(rcl_timer_init, &timer, nullptr, "");
	FIRE(rclcpp_timer_callback_added, &tick, &timer, "");
	FIRE(rclcpp_callback_register, &tick, nullptr, "main::{lambda()#1}");
	FIRE(rclcpp_timer_link_node, &timer, &node, "");
	FIRE(rcl_service_init, &service, &node, "/reset");
	FIRE(rclcpp_service_callback_added, &reset, &service, "");
	FIRE(rclcpp_callback_register, &reset, nullptr, "main::{lambda()#2}");
	printf("ready %d\n", getpid());
	while (!fflush(stdout) && fgets(line, sizeof(line), stdin)) {
		for (int turn = 0; turn < 10; turn++) {
			for (const auto *callback : { &tick, &scan, &reset })
				rclcpp::Executor::execute_any(*callback);
		}
		puts("done");
	}
	return 0;
}
