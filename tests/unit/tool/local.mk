# SPDX-License-Identifier: MIT
include tests/unit/tool/base/util/local.mk
include tests/unit/tool/model/local.mk
include tests/unit/tool/symbol/local.mk
include tests/unit/tool/read/trace/local.mk
include tests/unit/tool/analyse/heap/local.mk
include tests/unit/tool/analyse/caveats/local.mk
include tests/unit/tool/record/local.mk
include tests/unit/tool/record/packer/local.mk
