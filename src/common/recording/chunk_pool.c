#include "common/recording/chunk_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool chunk_pool_map(struct chunk_pool_view *view, const char *state_path)
{
	char path[PATH_MAX + sizeof(CHUNK_POOL_SUFFIX)];
	void *mapped = MAP_FAILED;
	size_t count = 0;
	off_t size;
	int file;

	memcpy(mempcpy(path, state_path, strnlen(state_path, PATH_MAX)), CHUNK_POOL_SUFFIX,
	       sizeof(CHUNK_POOL_SUFFIX));
	file = open(path, O_RDWR | O_CLOEXEC);
	if (file < 0)
		return false;
	size = lseek(file, 0, SEEK_END);
	if (size > (off_t) chunk_pool_size(0))
		count = (size - chunk_pool_size(0)) / (chunk_pool_size(1) - chunk_pool_size(0));
	errno = EINVAL;
	if (count && count <= MAX_CHUNKS)
		mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
	if (mapped == MAP_FAILED)
		return false;
	view->pool = mapped;
	view->headers = (struct chunk_header *) (view->pool + 1);
	view->bodies = (struct chunk_body *) (view->headers + count);
	view->count = count;
	return true;
}
