/* SPDX-License-Identifier: MIT */
#include "tool/record/run/page_opener.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/control/pool_request.h"
#include "tool/base/system/child_process.h"
#include "tool/base/system/identity.h"
#include "tool/base/system/proc_files.h"
#include "tool/base/util/memory.h"

/* A pagemap that was opened with CAP_SYS_ADMIN shows physical addresses to whoever reads it. */
static bool drop_admin_capability(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct own[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, own))
		return false;
	own[0].effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	own[0].permitted &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	return !syscall(SYS_capset, &header, own);
}

/* Root without CAP_SYS_PTRACE, as in most containers, is let in only as the process's own user. */
static int open_with(struct identity identity, const struct page_request *request,
		     const char *mapping_name, int *ret_error)
{
	const char *name = request->wants_pagemap ? "pagemap" : "smaps";
	int file = identity_open_file(identity, proc_path(request->pid, name).text, 0);
	int maps;

	*ret_error = EACCES;
	if (file < 0)
		return -1;
	/*
	 * A recorded process can name any pid. The file is bound to an address space when it is
	 * opened, so this check comes afterwards.
	 */
	maps = identity_open_file(identity, proc_path(request->pid, "maps").text, 0);
	*ret_error = proc_maps_hold(maps, mapping_name) ? 0 : ESRCH;
	if (!*ret_error)
		return file;
	close(file);
	return -1;
}

static _Noreturn void serve(int socket, const char *pool_name)
{
	char *mapping_name = xformat(POOL_MAPPING_PREFIX "%s", pool_name);
	struct page_request request;

	process_leave_terminal("lttng-pages");
	process_keep_descriptors(&socket, 1);
	if (!drop_admin_capability())
		_exit(1);
	while (recv(socket, &request, sizeof(request), 0) == sizeof(request)) {
		int error, file = open_with(identity_own(), &request, mapping_name, &error);

		if (error == EACCES && !getuid())
			file = open_with(proc_identity(request.pid), &request, mapping_name,
					 &error);
		if (error && proc_has_ended(request.pid))
			error = ESRCH;
		descriptor_send(socket, &(int32_t){ error }, sizeof(int32_t), file);
		if (file >= 0)
			close(file);
	}
	_exit(0);
}

bool page_opener_start(const char *pool_name, int descriptor)
{
	int socket;
	const pid_t pid = process_fork_with_socket(SOCK_SEQPACKET, &socket);

	if (!pid)
		serve(socket, pool_name);
	return pid > 0 && dup2(socket, descriptor) >= 0 && !fcntl(descriptor, F_SETFD, 0);
}
