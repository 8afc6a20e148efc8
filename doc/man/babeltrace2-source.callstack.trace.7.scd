babeltrace2-source.callstack.trace(7)

# NAME

babeltrace2-source.callstack.trace - read packed LTTng traces, and name their frames

# SYNOPSIS

*babeltrace2* _PACKED-TRACE_

*babeltrace2 -c source.callstack.trace --params* 'inputs=["_TRACE_"]'

# DESCRIPTION

By default, *lttng-callstack-record*(1) writes a packed trace, in which thousands of
calls are compressed into each LTTng event. This plugin lets *babeltrace2* read such a
trace. It delivers each call as a separate event, with stack ids resolved and with
function names in the frames. Each input has one output port, with one stream in time
order.

The plugin has two source component classes:

*source.callstack.packed*
	*babeltrace2* and Python's *bt2.TraceCollectionMessageIterator* choose this
	class automatically for a packed trace. It reads all of that trace's directories
	as one: the packed events, the program's own tracepoints, the kernel's events,
	and every chunk or snapshot. The path may be the trace's top directory, a
	directory inside it, or a directory that holds several traces.

*source.callstack.trace*
	This class also reads any other LTTng trace, and the archives of
	*lttng-callstack-pack*(1). It is never chosen automatically, so name it with
	*-c*. Otherwise a trace without packed events is read by *source.ctf.fs*.

To see the raw events of a packed trace, give *-i ctf*.

# INSTALLATION

babeltrace2 finds the plugin after an installation from the Debian package, or with the
prefix /usr/local or ~/.local. For /usr/local, *make install* also copies it to
babeltrace2's own directory, if it may write there.

Otherwise set *BABELTRACE\_PLUGIN\_PATH*=_PREFIX_/lib/babeltrace2/plugins.

Without the plugin, babeltrace2 shows a packed trace's calls as arrays of bytes.
*babeltrace2 help callstack* fails if the plugin is not found.

# PARAMETERS

If babeltrace2 chooses the component automatically, give these parameters with
*--params* after the path.

*inputs*=[_PATH_, ...]
	Traces, directories that hold traces, or archives from *lttng-callstack-pack*(1).

*sysroot*=_DIRECTORY_, *symbols*=[_PATH_, ...]
	As the options of *lttng-callstack-view*(1).

*callstack*=no
	Leaves out *callstack* and *callstack\_end*, which take most of the reading time.

*trace-name*=_NAME_, *clock-class-offset-s*=_N_, *clock-class-offset-ns*=_N_
	As in *babeltrace2-source.ctf.fs*(7). *force-clock-class-origin-unix-epoch* is
	accepted too, and changes nothing.

# BABELTRACE2'S OPTIONS

*--begin*, *--end*, *--timerange*, *--stream-intersection*, *--fields*,
*--clock-seconds*, *--clock-date*, *--clock-gmt* and *-o ctf* work.
*--stream-intersection* reads the trace twice. The clock counts nanoseconds since 1970,
and *--clock-cycles* prints those.

babeltrace2 passes *--clock-offset*, *--clock-offset-ns* and *--clock-force-correlate*
only to *source.ctf.fs*, and refuses these options if *source.ctf.fs* reads none of the
traces. Use the parameters above instead.

# EVENTS

Each event keeps its name and its payload. A call from a packed event gets the name and
the payload that it would have in an ordinary trace, such as *lttng\_ust\_libc:malloc*.
All integers are 64 bits wide, and a variant is replaced by its selected value. In
*source.callstack.trace*, an enumeration is replaced by its label, and a sequence has no
length field. *source.callstack.packed* delivers enumerations and sequences as
*source.ctf.fs* does.

The common context has *vpid*, *vtid*, *pid\_ns*, *procname*, *hostname*, and the fields
*callstack* and *callstack\_end*, which are described below. An event's other contexts
are in its specific context. The packets' *cpu\_id* and the events' log levels are left
out. The environment has *hostname* if the input has one host, and *domain* and
*tracer\_name* if it has user-space events.

*callstack*
	The frames, innermost first. Each has *function*, *file*, *line*, *inlined*,
	*module* and *address*. An unknown value is empty or 0.

*callstack\_end*
	How the stack ends, as *end* in *lttng-callstack-view*(1).

Warnings go to the standard error. A warning that the trace is incomplete is also
delivered at the end, as an event *lttng\_callstack:warning* with a *code* and a
*message*. Lost events and packets are also counted in babeltrace2's own messages for
discarded events and packets. Those messages come after the trace's last event, and have
that event's time.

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

*babeltrace2*(1), *babeltrace2-source.ctf.fs*(7), *lttng-callstack-view*(1),
*lttng-callstack-pack*(1)
