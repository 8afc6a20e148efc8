# SPDX-License-Identifier: MIT
include src/recorder/hooks/time/local.mk
include src/recorder/hooks/descriptors/local.mk
include src/recorder/hooks/seccomp/local.mk
include src/recorder/hooks/process/local.mk
include src/recorder/hooks/heap/local.mk
