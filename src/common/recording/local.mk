noinst_LTLIBRARIES += librecording.la
librecording_la_SOURCES = \
	src/common/recording/attach_order.h \
	src/common/recording/event_pool.h \
	src/common/recording/exec_check.c src/common/recording/exec_check.h \
	src/common/recording/packer_protocol.h \
	src/common/recording/pool_request.c src/common/recording/pool_request.h \
	src/common/recording/recording_file.h \
	src/common/recording/recording_state.c src/common/recording/recording_state.h
librecording_la_CFLAGS = $(IN_PROCESS_CFLAGS)
