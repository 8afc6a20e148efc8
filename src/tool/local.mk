# SPDX-License-Identifier: MIT
MODEL_LIBS = libmodel.la libsystem.la libutil.la libevents.la libformat.la

include src/tool/base/local.mk
include src/tool/model/local.mk
include src/tool/symbol/local.mk
include src/tool/read/local.mk
include src/tool/analyse/local.mk
include src/tool/show/local.mk
include src/tool/record/local.mk
include src/tool/doctor/local.mk
include src/tool/cli/local.mk
