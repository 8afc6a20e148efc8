/* mmap, munmap and mremap, wrapped by exporting their names. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#define WRAPPER(type, function) EXPORT type function
#define ORIGINAL NEXT

#include "inproc/interpose/mapping_wrappers.h"
