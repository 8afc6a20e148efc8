# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libmessages.la
libmessages_la_SOURCES = \
	src/tool/show/plugin/field_classes.h \
	src/tool/show/plugin/message_maker.c src/tool/show/plugin/message_maker.h \
	src/tool/show/plugin/payload_tree.c src/tool/show/plugin/payload_tree.h
libmessages_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)

babeltracedir = $(libdir)/babeltrace2/plugins
babeltrace_LTLIBRARIES = babeltrace-plugin-callstack.la
babeltrace_plugin_callstack_la_SOURCES = \
	src/tool/show/plugin/component.c \
	src/tool/show/plugin/parameters.c src/tool/show/plugin/parameters.h \
	src/tool/show/plugin/queries.c src/tool/show/plugin/queries.h \
	src/tool/show/plugin/source_messages.c src/tool/show/plugin/source_messages.h \
	src/tool/show/plugin/trace_iterator.c src/tool/show/plugin/trace_iterator.h
babeltrace_plugin_callstack_la_CFLAGS = $(AM_CFLAGS) $(BABELTRACE_CFLAGS)
babeltrace_plugin_callstack_la_LIBADD = libnaming.la liboutput.la libtrace.la libsymbol.la \
	libcaveats.la libanalysis.la libselect.la $(CTF_LIBS) $(MODEL_LIBS) $(DEMANGLE_LIBS)
babeltrace_plugin_callstack_la_LDFLAGS = -module -avoid-version -no-undefined \
	-Wl,--exclude-libs,libiberty.a

# A distribution's babeltrace2 does not look under /usr/local, and passes over symbolic links. So an
# installation there also copies the plugin to babeltrace2's own directory, under a name that no
# package uses. With any other prefix, nothing is written outside it.
BABELTRACE_OWN_PLUGINS = $(BABELTRACE_LIBDIR)/babeltrace2/plugins
PLUGIN_COPY = $(DESTDIR)$(BABELTRACE_OWN_PLUGINS)/babeltrace-plugin-callstack-local.so

install-data-hook:
	@if test "$(babeltracedir)" = "$(BABELTRACE_OWN_PLUGINS)" || \
	    test "$(babeltracedir)" = "$$HOME/.local/lib/babeltrace2/plugins"; then :; \
	elif test "$(prefix)" = /usr/local && test -w "$(DESTDIR)$(BABELTRACE_OWN_PLUGINS)"; then \
		echo " $(INSTALL_DATA) babeltrace-plugin-callstack.so '$(PLUGIN_COPY)'"; \
		$(INSTALL_DATA) "$(DESTDIR)$(babeltracedir)/babeltrace-plugin-callstack.so" \
			"$(PLUGIN_COPY)"; \
	else \
		echo "For babeltrace2 to read packed traces, set BABELTRACE_PLUGIN_PATH=$(babeltracedir)"; \
	fi

uninstall-local:
	if test "$(prefix)" = /usr/local; then rm -f "$(PLUGIN_COPY)"; fi
