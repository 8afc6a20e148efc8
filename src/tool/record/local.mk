# SPDX-License-Identifier: MIT
include src/tool/record/plan/local.mk
include src/tool/record/daemon/local.mk
include src/tool/record/coverage/local.mk
include src/tool/record/attach/local.mk
include src/tool/record/rescue/local.mk
include src/tool/record/run/local.mk
include src/tool/record/packer/local.mk
