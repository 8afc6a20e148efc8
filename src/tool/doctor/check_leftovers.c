/* SPDX-License-Identifier: MIT */
/*
 * Programs wait for a session daemon on files in shared memory, which nothing ever removes: one for
 * root's daemon, and one for each user's. A traced program in a user namespace makes the file of
 * the user that it believes itself to be, which then belongs to another.
 */
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/system/installation.h"
#include "tool/base/system/path.h"
#include "tool/doctor/checks.h"

#define WAIT_FILE SHARED_MEMORY_DIRECTORY "/lttng-ust-wait-"

/* lttng-ust silently ignores a daemon whose file fails this test: see its get_wait_shm. */
static bool is_usable(const char *path, bool is_own)
{
	struct stat status;

	return lstat(path, &status) || (S_ISREG(status.st_mode) && !access(path, R_OK) &&
					(!is_own || status.st_uid == getuid()));
}

static void check_files(struct findings *findings, const char *pattern, bool is_own,
			bool is_problem)
{
	glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		char *fault, *cure;

		if (is_usable(path, is_own))
			continue;
		fault = xformat(
			"earlier tracing left %s with the wrong owner or mode, so your programs ignore %s session daemon.",
			path, is_own ? "your own" : "root's");
		cure = xformat(
			"Remove it, then start the daemon and the programs again: sudo rm %s",
			findings_quote(findings, path));
		if (is_problem) {
			finding_problem(findings, "%s", fault);
			finding_cure(findings, "%s", cure);
		} else {
			finding_note(
				findings,
				"%s That affects only sessions made with the lttng command. %s",
				fault, cure);
		}
		free(fault);
		free(cure);
	}
	globfree(&found);
}

void check_leftovers(struct findings *findings, bool is_problem)
{
	/* The number is the version of lttng-ust's protocol. */
	static const char *const versions[] = { "[0-9]", "[0-9][0-9]" };

	for (size_t i = 0; i < ARRAY_SIZE(versions); i++) {
		char *roots = xformat(WAIT_FILE "%s", versions[i]);
		char *own = xformat("%s-%u", roots, (unsigned) getuid());

		check_files(findings, own, true, is_problem);
		check_files(findings, roots, false, is_problem);
		free(roots);
		free(own);
	}
}
