/* SPDX-License-Identifier: MIT */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "tool/base/system/path.h"
#include "tool/base/util/memory.h"
#include "tool/base/util/message.h"
#include "tool/read/files/pack_file.h"

enum {
	/* Events repeat at short range, so higher levels cost much and save little. */
	COMPRESSION_LEVEL = 5,
	PIECE = 128 << 10,
};

/* libarchive can compress too, but writes no checksum before its release 3.7. */
struct pack_writer {
	FILE *out;
	ZSTD_CCtx *compressor;
	struct archive *archive;
	mode_t mode;
	bool has_failed; /* an error has been printed, and nothing more is written */
	char packed[PIECE], plain[PIECE];
};

static bool compress(struct pack_writer *writer, const void *bytes, size_t size,
		     ZSTD_EndDirective directive)
{
	ZSTD_inBuffer in = { bytes, size, 0 };
	size_t left;

	do {
		ZSTD_outBuffer out = { writer->packed, PIECE, 0 };

		left = ZSTD_compressStream2(writer->compressor, &out, &in, directive);
		if (ZSTD_isError(left))
			return message_failure("cannot compress the trace: %s",
					       ZSTD_getErrorName(left));
		fwrite(writer->packed, 1, out.pos, writer->out);
	} while (directive == ZSTD_e_end ? left : in.pos < in.size);
	return true;
}

static la_ssize_t take_bytes(struct archive *archive, void *data, const void *bytes, size_t size)
{
	struct pack_writer *writer = data;

	(void) archive;
	writer->has_failed = writer->has_failed || !compress(writer, bytes, size, ZSTD_e_continue);
	return (la_ssize_t) size;
}

/* Frees the name. The entry is readable by others only if the trace was. */
static bool begin_entry(struct pack_writer *writer, char *name, mode_t type, int64_t size,
			time_t modified)
{
	struct archive_entry *entry = archive_entry_new();
	bool is_written;

	archive_entry_copy_pathname(entry, name);
	archive_entry_set_mode(entry, type | ((type == AE_IFDIR ? 0755 : 0644) & writer->mode));
	archive_entry_set_size(entry, size);
	archive_entry_set_mtime(entry, modified, 0);
	is_written = archive_write_header(writer->archive, entry) >= ARCHIVE_WARN;
	if (!is_written)
		message_error("cannot pack %s: %s", name, archive_error_string(writer->archive));
	archive_entry_free(entry);
	free(name);
	return is_written;
}

static bool copy_file(struct pack_writer *writer, const FTSENT *file)
{
	FILE *in = fopen(file->fts_path, "re");
	int64_t left = file->fts_statp->st_size;
	bool is_read;

	for (size_t size; in && (size = fread(writer->plain, 1, PIECE, in)); left -= (int64_t) size)
		archive_write_data(writer->archive, writer->plain, size);
	is_read = in && !ferror(in);
	if (!is_read)
		message_error("cannot read %s: %s", file->fts_path, strerror(errno));
	else if (left)
		message_error("%s changed while it was being packed. Stop its session first.",
			      file->fts_path);
	if (in)
		fclose(in);
	return is_read && !left;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_directory(struct pack_writer *writer, const char *directory, const char *top)
{
	FTS *walk = fts_open((char *[]){ (char *) directory, NULL }, FTS_PHYSICAL | FTS_NOCHDIR,
			     compare_names);
	struct stat own = { 0 };
	bool is_whole = true;

	if (!walk)
		return message_failure("cannot read %s: %s", directory, strerror(errno));
	fstat(fileno(writer->out), &own);
	for (FTSENT *each; is_whole && (each = fts_read(walk));) {
		const struct stat *status = each->fts_statp;
		bool is_file = each->fts_info == FTS_F;

		if (each->fts_errno) {
			is_whole = message_failure("cannot read %s: %s", each->fts_path,
						   strerror(each->fts_errno));
			break;
		}
		if (each->fts_info == FTS_SL)
			fts_set(walk, each, FTS_FOLLOW);
		if (is_file ? !strcmp(each->fts_name, PACK_NAMES_FILE) ||
				      !strcmp(each->fts_name, PACK_MODULE_FINDINGS_FILE) ||
				      (status->st_dev == own.st_dev && status->st_ino == own.st_ino)
			    : each->fts_info != FTS_D)
			continue;
		is_whole = begin_entry(writer,
				       xformat("%s%s", top, each->fts_path + strlen(directory)),
				       is_file ? AE_IFREG : AE_IFDIR, is_file ? status->st_size : 0,
				       status->st_mtime) &&
			   (!is_file || copy_file(writer, each));
	}
	fts_close(walk);
	return is_whole;
}

bool pack_file_write(FILE *out, const char *directory, char *const extras[PACK_EXTRA_COUNT])
{
	static const char *const extra_files[] = {
		[PACK_NAMES] = PACK_NAMES_FILE, [PACK_MODULE_FINDINGS] = PACK_MODULE_FINDINGS_FILE
	};
	struct pack_writer *writer = xcalloc(1, sizeof(*writer));
	const char *name = path_base_name(directory);
	const char *top = *name && *name != '.' ? name : "trace";
	bool is_whole;

	writer->out = out;
	/* Whoever unpacks it may be of any group. */
	writer->mode = path_mode_like(directory, (gid_t) -1);
	writer->compressor = ZSTD_createCCtx();
	writer->archive = archive_write_new();
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_nbWorkers,
			       (int) sysconf(_SC_NPROCESSORS_ONLN));
	/* GNU tar's format stores names as bytes, in no particular encoding. */
	archive_write_set_format_gnutar(writer->archive);
	archive_write_open(writer->archive, writer, NULL, take_bytes, NULL);
	is_whole = add_directory(writer, directory, top);
	for (int i = 0; is_whole && i < PACK_EXTRA_COUNT; i++) {
		is_whole = begin_entry(writer, xformat("%s/%s", top, extra_files[i]), AE_IFREG,
				       (int64_t) strlen(extras[i]), time(NULL));
		archive_write_data(writer->archive, extras[i], strlen(extras[i]));
	}
	/* After a failure the zstd frame stays open, so that no reader takes the pack for whole. */
	writer->has_failed |= !is_whole;
	archive_write_free(writer->archive);
	is_whole = !writer->has_failed && compress(writer, NULL, 0, ZSTD_e_end);
	ZSTD_freeCCtx(writer->compressor);
	free(writer);
	return is_whole;
}
