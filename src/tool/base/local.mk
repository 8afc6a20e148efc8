# SPDX-License-Identifier: MIT
include src/tool/base/util/local.mk
include src/tool/base/system/local.mk
