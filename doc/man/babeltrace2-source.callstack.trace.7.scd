babeltrace2-source.callstack.trace(7)

# NAME

babeltrace2-source.callstack.trace - read LTTng traces with their frames named

# SYNOPSIS

*babeltrace2 -c source.callstack.trace --params* 'inputs=["_TRACE_"]'

# DESCRIPTION

Gives every event of a trace or a pack, with ids resolved, packed calls unpacked and
frames named. Each input has one output port, with one stream in time order.

If babeltrace-plugin-callstack.so is not installed beside babeltrace2's own plugins,
add its folder to *BABELTRACE\_PLUGIN\_PATH*.

# PARAMETERS

*inputs*=[_PATH_, ...]
	Traces, folders that hold some, or packs.

*sysroot*=_FOLDER_, *symbols*=[_PATH_, ...]
	As the options of *lttng-callstack-view*(1).

# EVENTS

An event keeps its name and its payload. Integers have 64 bits, an enumeration is its
label, a variant is its chosen value, and a sequence has no length field.

The common context has *hostname*, *vpid*, *vtid*, *procname* and the two below. The
trace's other contexts are left out.

*callstack*
	The frames, innermost first. Each has *function*, *file*, *line*, *inlined*,
	*module* and *address*. What is unknown is empty or 0.

*callstack\_end*
	As *end* in *lttng-callstack-view*(1).

Warnings go to the standard error. Each that makes the trace incomplete is also a last
event, *lttng\_callstack:warning*, with a *code* and a *message*.

# EXAMPLES

```
babeltrace2 -c source.callstack.trace -p 'inputs=["trace"]' -o ctf -w named
```

In Python:

```
import bt2
source = bt2.ComponentSpec.from_named_plugin_and_component_class(
    "callstack", "trace", {"inputs": ["trace"]})
for message in bt2.TraceCollectionMessageIterator(source):
    if isinstance(message, bt2._EventMessageConst):
        print(message.event.name, [f["function"] for f in message.event["callstack"]])
```

# SEE ALSO

*babeltrace2*(1), *lttng-callstack-view*(1), *lttng-callstack-pack*(1)
