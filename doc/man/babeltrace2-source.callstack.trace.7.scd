babeltrace2-source.callstack.trace(7)

# NAME

babeltrace2-source.callstack.trace - read packed LTTng traces, and name their frames

# SYNOPSIS

*babeltrace2* _PACKED-TRACE_

*babeltrace2 -c source.callstack.trace --params* 'inputs=["_TRACE_"]'

# DESCRIPTION

Gives every event of a trace or a pack, with ids resolved, packed calls unpacked and
frames named. Each input has one output port, with one stream in time order.

*babeltrace2* and Python's *bt2.TraceCollectionMessageIterator* choose its twin,
*source.callstack.packed*, by themselves for a packed trace, which is what *lttng-callstack-record*(1) writes by
default. It then reads all of that trace's directories as one: the packed events, the
program's own tracepoints, the kernel's, and every chunk or snapshot. The path may be the
trace's top, a directory inside it, or a directory that holds several traces.

Every other trace is left to *source.ctf.fs*. To read one of those or a pack, name
*source.callstack.trace*. To see a packed trace's raw events, give *-i ctf*.

# INSTALLATION

babeltrace2 finds the plugin after an installation from the Debian package, or with the
prefix /usr/local or ~/.local. For /usr/local, *make install* also copies it to
babeltrace2's own directory, if it may write there.

Otherwise set *BABELTRACE\_PLUGIN\_PATH*=_PREFIX_/lib/babeltrace2/plugins.

Without the plugin, babeltrace2 shows a packed trace's calls as arrays of bytes.
*babeltrace2 help callstack* fails if the plugin is not found.

# PARAMETERS

Where babeltrace2 chooses the component, give these with *--params* after the path.

*inputs*=[_PATH_, ...]
	Traces, directories that hold some, or packs.

*sysroot*=_DIRECTORY_, *symbols*=[_PATH_, ...]
	As the options of *lttng-callstack-view*(1).

*callstack*=no
	Leaves out *callstack* and *callstack\_end*, which take most of the time.

*trace-name*=_NAME_, *clock-class-offset-s*=_N_, *clock-class-offset-ns*=_N_
	As in *babeltrace2-source.ctf.fs*(7). *force-clock-class-origin-unix-epoch* is
	accepted too, and changes nothing.

# BABELTRACE2'S OPTIONS

*--begin*, *--end*, *--timerange*, *--stream-intersection*, *--fields*, *--clock-seconds*,
*--clock-date*, *--clock-gmt* and *-o ctf* work. *--stream-intersection* reads the trace
twice. The clock counts nanoseconds since 1970, and *--clock-cycles* prints those.

babeltrace2 gives *--clock-offset*, *--clock-offset-ns* and *--clock-force-correlate* to
*source.ctf.fs* alone, and refuses them if that reads none of the traces. Use the
parameters above instead.

# EVENTS

An event keeps its name and its payload, and a packed call has those of the event that an
ordinary trace has for it, such as *lttng\_ust\_libc:malloc*. Integers have 64 bits, and
a variant is its chosen value. In *source.callstack.trace*, an enumeration is its label and a
sequence has no length field. *source.callstack.packed* gives both as *source.ctf.fs* does.

The common context has *vpid*, *vtid*, *pid\_ns*, *procname*, *hostname* and the two below.
An event's other contexts are in its specific context. The packets' *cpu\_id* and the events'
log levels are left out.
The environment has *hostname* if the input has one host, and *domain* and *tracer\_name* if
it has user-space events.

*callstack*
	The frames, innermost first. Each has *function*, *file*, *line*, *inlined*,
	*module* and *address*. What is unknown is empty or 0.

*callstack\_end*
	As *end* in *lttng-callstack-view*(1).

Warnings go to the standard error. Each that makes the trace incomplete is also a last
event, *lttng\_callstack:warning*, with a *code* and a *message*. Lost events and packets are
also counted in babeltrace2's own messages for them, which come after the trace's last event
and have its time.

# EXAMPLES

```
babeltrace2 trace --params callstack=no | grep 'size = 65536'
babeltrace2 -c source.callstack.trace -p 'inputs=["trace"]' -o ctf -w named
```

In Python:

```
import bt2
for message in bt2.TraceCollectionMessageIterator("trace"):
    if isinstance(message, bt2._EventMessageConst):
        print(message.event.name, [f["function"] for f in message.event["callstack"]])
```

# SEE ALSO

*babeltrace2*(1), *babeltrace2-source.ctf.fs*(7), *lttng-callstack-view*(1), *lttng-callstack-pack*(1)
