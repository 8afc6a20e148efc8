# SPDX-License-Identifier: MIT
noinst_HEADERS += \
	src/common/base/compiler.h \
	src/common/base/cursor.h \
	src/common/base/hash.h \
	src/common/base/shortcuts.h \
	src/common/base/string.h \
	src/common/base/thread_descriptor.h
