# SPDX-License-Identifier: MIT
include src/tool/read/files/local.mk
include src/tool/read/metadata/local.mk
include src/tool/read/decode/local.mk
include src/tool/read/ctf/local.mk
include src/tool/read/trace/local.mk
include src/tool/read/naming/local.mk
