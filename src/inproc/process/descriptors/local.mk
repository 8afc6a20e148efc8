libprocess_la_SOURCES += \
	src/inproc/process/descriptors/descriptor_hooks.c \
	src/inproc/process/descriptors/descriptors.c src/inproc/process/descriptors/descriptors.h \
	src/inproc/process/descriptors/blocking_openers.c
