/* SPDX-License-Identifier: MIT */
#include "tool/record/coverage/socket_access.h"

#include <endian.h>
#include <errno.h>
#include <glob.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static void add_entry(FILE *list, unsigned tag, unsigned rights, uint32_t id)
{
	const struct posix_acl_xattr_entry entry = { htole16(tag), htole16(rights), htole32(id) };

	fwrite(&entry, sizeof(entry), 1, list);
}

/*
 * Without access control lists, a path must be open to all who might be let in. The servers then
 * still turn away whoever does not descend from record.
 */
static void open_to(const char *path, unsigned owners_rights, unsigned rights,
		    const identity_list *users)
{
	const struct posix_acl_xattr_header header = { htole32(POSIX_ACL_XATTR_VERSION) };
	bool has_others = false;
	size_t size;
	char *bytes;
	FILE *list = memory_stream(&bytes, &size);

	fwrite(&header, sizeof(header), 1, list);
	add_entry(list, ACL_USER_OBJ, owners_rights, ACL_UNDEFINED_ID);
	vector_for_each(each, users) {
		if (each->user != getuid())
			add_entry(list, ACL_USER, rights, each->user);
		has_others |= each->user != getuid();
	}
	add_entry(list, ACL_GROUP_OBJ, 0, ACL_UNDEFINED_ID);
	if (has_others)
		add_entry(list, ACL_MASK, rights, ACL_UNDEFINED_ID);
	add_entry(list, ACL_OTHER, 0, ACL_UNDEFINED_ID);
	fclose(list);
	if (lsetxattr(path, "system.posix_acl_access", bytes, size, 0) && errno == EOPNOTSUPP)
		chmod(path, owners_rights << 6 | (has_others ? rights << 3 | rights : 0));
	free(bytes);
}

void socket_access_set(const char *home, const char *server_path, const identity_list *users)
{
	const unsigned use = ACL_READ | ACL_WRITE;
	char *directory = xformat("%s/.lttng", home),
	     *pattern = xformat("%s/lttng-ust-sock-*", directory);
	glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		open_to(found.gl_pathv[i], use, use, users);
	open_to(directory, use | ACL_EXECUTE, ACL_EXECUTE, users);
	open_to(server_path, use, use, users);
	globfree(&found);
	free(pattern);
	free(directory);
}
