# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += librecording.la
librecording_la_SOURCES = \
	src/protocol/control/attach_order.h \
	src/protocol/control/event_pool.h \
	src/protocol/control/exec_check.c src/protocol/control/exec_check.h \
	src/protocol/control/packer_protocol.h \
	src/protocol/control/pool_request.c src/protocol/control/pool_request.h \
	src/protocol/control/shared_file.h \
	src/protocol/control/shared_state.c src/protocol/control/shared_state.h
librecording_la_CFLAGS = $(IN_PROCESS_CFLAGS)
