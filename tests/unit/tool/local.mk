include tests/unit/tool/util/local.mk
include tests/unit/tool/model/local.mk
include tests/unit/tool/symbol/local.mk
include tests/unit/tool/trace/local.mk
include tests/unit/tool/analysis/local.mk
include tests/unit/tool/caveats/local.mk
include tests/unit/tool/record/local.mk
