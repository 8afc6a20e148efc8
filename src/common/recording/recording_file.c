#include "common/recording/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_mmap2
#define MMAP_CALL SYS_mmap2
#else
#define MMAP_CALL SYS_mmap
#endif

struct recording_file *recording_file_map(const char *path, size_t *ret_chunk_count)
{
	long file = syscall(SYS_openat, (long) AT_FDCWD, path, (long) (O_RDWR | O_CLOEXEC));
	long size, mapped = -1;
	int error;

	if (file < 0)
		return NULL;
	size = syscall(SYS_lseek, file, 0L, (long) SEEK_END);
	*ret_chunk_count = (size - recording_file_size(0)) / sizeof(struct pool_chunk);
	errno = EINVAL;
	if (size >= (long) recording_file_size(0) && *ret_chunk_count <= MAX_CHUNKS)
		mapped = syscall(MMAP_CALL, NULL, recording_file_size(*ret_chunk_count),
				 (long) (PROT_READ | PROT_WRITE), (long) MAP_SHARED, file, 0L);
	error = errno;
	syscall(SYS_close, file);
	errno = error;
	return mapped == -1 ? NULL : (struct recording_file *) mapped;
}
