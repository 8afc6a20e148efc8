# SPDX-License-Identifier: MIT
if BUILD_TOOL
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = extras/lttng-callstack
endif
