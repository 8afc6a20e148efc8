# SPDX-License-Identifier: MIT
include src/tool/show/formats/local.mk
include src/tool/show/page/local.mk
include src/tool/show/top/local.mk
include src/tool/show/plugin/local.mk
include src/tool/show/export/local.mk
