# SPDX-License-Identifier: MIT
include src/tool/analyse/select/local.mk
include src/tool/analyse/sums/local.mk
include src/tool/analyse/caveats/local.mk
