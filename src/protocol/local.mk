# SPDX-License-Identifier: MIT
include src/protocol/events/local.mk
include src/protocol/control/local.mk
