/* SPDX-License-Identifier: MIT */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/message.h"
#include "tool/base/util/vector.h"
#include "tool/read/files/pack_file.h"

#define DAMAGED "it is damaged or cut short (%s). Copy it again, or pack the trace again."

enum {
	PIECE = 128 << 10,
	MOST_ENTRIES = 1000000,
	LONGEST_PATH = 1024,
};

/* We decompress ourselves, since libarchive stops before the checksum at the end. */
struct pack_reader {
	FILE *in;
	ZSTD_DCtx *decompressor;
	ZSTD_inBuffer input;
	bool is_within_frame;
	const char *damage; /* or NULL */
	char *top;	    /* the directory that the first entry is in */
	char packed[PIECE], plain[PIECE];
};

struct extracted_pack {
	char *path, *temporary, *directory;
	pid_t owner;
};

static VECTOR(struct extracted_pack) extracted_packs;

bool is_pack_file(const char *path)
{
	struct stat status;
	FILE *in = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	uint32_t magic = 0;
	bool is_pack =
		in && fread(&magic, sizeof(magic), 1, in) && le32toh(magic) == ZSTD_MAGICNUMBER;

	if (in)
		fclose(in);
	return is_pack;
}

static la_ssize_t give_bytes(struct archive *archive, void *data, const void **ret)
{
	struct pack_reader *reader = data;
	ZSTD_outBuffer out = { reader->plain, PIECE, 0 };

	(void) archive;
	while (!out.pos && !reader->damage) {
		size_t left;

		if (reader->input.pos == reader->input.size)
			reader->input =
				(ZSTD_inBuffer){ reader->packed,
						 fread(reader->packed, 1, PIECE, reader->in), 0 };
		if (!reader->input.size && !reader->is_within_frame)
			break;
		left = ZSTD_decompressStream(reader->decompressor, &out, &reader->input);
		reader->is_within_frame = left;
		if (ZSTD_isError(left))
			reader->damage = ZSTD_getErrorName(left);
		else if (left && !reader->input.size && !out.pos)
			reader->damage = "it ends too soon";
	}
	*ret = reader->plain;
	return reader->damage ? -1 : (la_ssize_t) out.pos;
}

static char *explain_damage(const struct pack_reader *reader, struct archive *archive)
{
	return xformat(DAMAGED, reader->damage ?: archive_error_string(archive) ?: "no tar archive");
}

static char *explain_failure(const char *directory)
{
	return xformat("it cannot be unpacked into %s: %s. Set TMPDIR to a directory with room.",
		       directory, strerror(errno));
}

static char *unpack_file(struct pack_reader *reader, struct archive *archive, const char *path,
			 const char *directory)
{
	FILE *out = fopen(path, "we");
	la_ssize_t size = 0;
	char piece[1 << 15];
	bool is_written = out;

	while (is_written && (size = archive_read_data(archive, piece, sizeof(piece))) > 0)
		is_written = fwrite(piece, size, 1, out);
	if ((out && fclose(out)) || !is_written)
		return explain_failure(directory);
	return size ? explain_damage(reader, archive) : NULL;
}

/* With no links and no "..", no path can lead out of the directory. */
static char *unpack_entry(struct pack_reader *reader, struct archive *archive,
			  struct archive_entry *entry, const char *directory)
{
	const char *name = archive_entry_pathname(entry) ?: "";
	bool is_directory = archive_entry_filetype(entry) == AE_IFDIR;
	char *path, *parent, *error = NULL;

	if (!*name || *name == '/' || strlen(name) > LONGEST_PATH ||
	    !fnmatch("?(*/)..?(/*)", name, FNM_EXTMATCH) || archive_entry_hardlink(entry) ||
	    (!is_directory && archive_entry_filetype(entry) != AE_IFREG))
		return xformat(
			"its entry '%.200s' is no plain file inside its directory, so pack did not write it. Ask the sender for a new pack.",
			name);
	if ((uint64_t) archive_entry_size(entry) > path_free_space(directory)) {
		errno = ENOSPC;
		return explain_failure(directory);
	}
	reader->top = reader->top ?: xformat("%s/%.*s", directory, (int) strcspn(name, "/"), name);
	path = xformat("%s/%s", directory, name);
	parent = is_directory ? xstrdup(path) : path_parent(path);
	if (!path_make_directories(parent))
		error = explain_failure(directory);
	else if (!is_directory)
		error = unpack_file(reader, archive, path, directory);
	free(parent);
	free(path);
	return error;
}

static char *unpack_all(struct pack_reader *reader, struct archive *archive, const char *directory)
{
	struct archive_entry *entry;
	const void *rest;
	char *error = NULL;
	int status;

	archive_read_support_format_tar(archive);
	status = archive_read_open(archive, reader, NULL, give_bytes, NULL);
	for (int count = 0;
	     !error && !status && !(status = archive_read_next_header(archive, &entry)); count++)
		error = count < MOST_ENTRIES
				? unpack_entry(reader, archive, entry, directory)
				: xformat("it has more than %d files. Pack a part of the trace.",
					  count);
	while (!error && status == ARCHIVE_EOF && give_bytes(archive, reader, &rest) > 0)
		continue;
	if (!error && (status != ARCHIVE_EOF || reader->damage || !reader->top))
		error = explain_damage(reader, archive);
	return error;
}

static char *unpack(struct extracted_pack *pack)
{
	struct pack_reader *reader = xcalloc(1, sizeof(*reader));
	struct archive *archive = archive_read_new();
	char *error;

	reader->in = fopen(pack->path, "re");
	reader->decompressor = ZSTD_createDCtx();
	error = reader->in ? unpack_all(reader, archive, pack->temporary)
			   : xstrdup(strerror(errno));
	if (error)
		free(reader->top);
	else
		pack->directory = reader->top;
	if (reader->in)
		fclose(reader->in);
	ZSTD_freeDCtx(reader->decompressor);
	archive_read_free(archive);
	free(reader);
	return error;
}

__attribute__((destructor)) static void remove_directories(void)
{
	vector_for_each(pack, &extracted_packs) {
		if (pack->owner == getpid() && path_empty_directory(pack->temporary))
			rmdir(pack->temporary);
	}
}

const char *pack_file_directory(const char *path, char **ret_error)
{
	const char *parent = getenv("TMPDIR") ?: "";
	char *temporary, *cause;

	*ret_error = NULL;
	vector_for_each(pack, &extracted_packs) {
		if (pack->directory && !strcmp(pack->path, path))
			return pack->directory;
	}
	if (!is_pack_file(path))
		return path;
	/* Traces are large, and /tmp may be in memory. */
	parent = *parent ? parent : "/var/tmp";
	temporary = xformat("%s/" TOOL_NAME "-XXXXXX", parent);
	if (mkdtemp(temporary)) {
		vector_push(&extracted_packs,
			    (struct extracted_pack){ xstrdup(path), temporary, NULL, getpid() });
		cause = unpack(&extracted_packs.items[extracted_packs.count - 1]);
	} else {
		cause = explain_failure(parent);
		free(temporary);
	}
	if (!cause)
		return extracted_packs.items[extracted_packs.count - 1].directory;
	*ret_error = xformat("cannot read the pack '%s': %s", path, cause);
	free(cause);
	return NULL;
}

/* Walking a directory allocates, which a signal handler may not do. So this runs rm. */
static void remove_and_end(int number)
{
	vector_for_each(pack, &extracted_packs) {
		const char *words[] = { "rm", "-rf", "--", pack->temporary, NULL };
		pid_t child;

		if (pack->owner == getpid() &&
		    !posix_spawn(&child, "/bin/rm", NULL, NULL, (char **) words, environ))
			waitpid(child, NULL, 0);
	}
	raise(number);
}

void pack_files_remove_on_signals(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction action;

		if (!sigaction(signals[i], NULL, &action) && action.sa_handler == SIG_DFL)
			sigaction(signals[i],
				  &(struct sigaction){ .sa_handler = remove_and_end,
						       .sa_flags = SA_RESETHAND },
				  NULL);
	}
}
