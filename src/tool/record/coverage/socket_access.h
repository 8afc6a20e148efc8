/* SPDX-License-Identifier: MIT */
/* Who may open a recording's sockets: the pool server's, and that of the private daemon. */
#ifndef TOOL_RECORD_COVERAGE_SOCKET_ACCESS_H
#define TOOL_RECORD_COVERAGE_SOCKET_ACCESS_H

#include "tool/base/system/identity.h"

/* Call it as the sockets' owner. It admits that owner and these users, and nobody else. */
void socket_access_set(const char *home, const char *server_path, const identity_list *users);

#endif
