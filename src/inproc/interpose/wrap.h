/* What every wrapped function needs. */
#ifndef INPROC_INTERPOSE_WRAP_H
#define INPROC_INTERPOSE_WRAP_H

#include <dlfcn.h>
#include <errno.h>

#include "common/base/compiler.h"

#define CALLER() __builtin_extract_return_addr(__builtin_return_address(0))

/* The definition that ours hides. Looked up on first use, which can precede our constructors. */
#define NEXT(function) \
	({ \
		static void *next_; \
		if (unlikely(!load_relaxed(&next_))) \
			store_relaxed(&next_, dlsym(RTLD_NEXT, #function)); \
		(__typeof__(&(function))) load_relaxed(&next_); \
	})

/* Fires a tracepoint and leaves errno as it was. */
#define RECORD(provider, ...) \
	do { \
		int errno_ = errno; \
		lttng_ust_tracepoint(provider, __VA_ARGS__); \
		errno = errno_; \
	} while (0)

#endif
