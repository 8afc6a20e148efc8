# SPDX-License-Identifier: MIT
# A new page, example or man page needs no line here.
doc_DATA = $(wildcard $(srcdir)/README $(srcdir)/NEWS $(srcdir)/doc/*.md $(srcdir)/doc/*.png)
examplesdir = $(docdir)/examples
examples_DATA = $(wildcard $(srcdir)/doc/examples/*.*)

MAN_PAGES = $(patsubst $(srcdir)/%.scd,%,$(wildcard $(srcdir)/doc/man/*.scd))
if HAVE_SCDOC
man3_MANS = $(filter %.3,$(MAN_PAGES))
man7_MANS = $(filter %.7,$(MAN_PAGES))
if BUILD_TOOL
man1_MANS = $(filter %.1,$(MAN_PAGES))
endif
endif

$(MAN_PAGES): %: %.scd
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SCDOC) <$< >$@.new && mv $@.new $@

CLEANFILES += $(MAN_PAGES)
EXTRA_DIST += $(wildcard $(srcdir)/doc/*.* $(srcdir)/doc/man/*.scd $(srcdir)/CONTRIBUTING*) \
	doc/examples
