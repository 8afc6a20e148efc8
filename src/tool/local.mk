MODEL_LIBS = libmodel.la libsystem.la libutil.la libformat.la

include src/tool/util/local.mk
include src/tool/system/local.mk
include src/tool/files/local.mk
include src/tool/model/local.mk
include src/tool/metadata/local.mk
include src/tool/decode/local.mk
include src/tool/ctf/local.mk
include src/tool/trace/local.mk
include src/tool/symbol/local.mk
include src/tool/naming/local.mk
include src/tool/select/local.mk
include src/tool/analysis/local.mk
include src/tool/caveats/local.mk
include src/tool/output/local.mk
include src/tool/top/local.mk
include src/tool/plan/local.mk
include src/tool/daemon/local.mk
include src/tool/coverage/local.mk
include src/tool/record/local.mk
include src/tool/doctor/local.mk
include src/tool/cli/local.mk
include src/tool/plugin/local.mk
