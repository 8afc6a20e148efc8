babeltracedir = $(libdir)/babeltrace2/plugins
babeltrace_LTLIBRARIES = babeltrace-plugin-callstack.la
babeltrace_plugin_callstack_la_SOURCES = \
	src/tool/plugin/component.c \
	src/tool/plugin/field_classes.h \
	src/tool/plugin/message_maker.c src/tool/plugin/message_maker.h \
	src/tool/plugin/payload_tree.c src/tool/plugin/payload_tree.h \
	src/tool/plugin/trace_iterator.c src/tool/plugin/trace_iterator.h
babeltrace_plugin_callstack_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
babeltrace_plugin_callstack_la_LIBADD = libnaming.la liboutput.la libtrace.la libsymbol.la \
	libcaveats.la libanalysis.la libselect.la $(CTF_LIBS) $(MODEL_LIBS) $(DEMANGLE_LIBS)
babeltrace_plugin_callstack_la_LDFLAGS = -module -avoid-version -no-undefined \
	-Wl,--exclude-libs,libiberty.a
