/*
 * C++'s operators new and delete. Those of the C++ runtime call malloc and free, where LTTng's
 * wrapper sees them, so we only pass the call on. Those of an allocator such as jemalloc reach its
 * heap directly, or only sometimes through malloc; we replace them by that allocator's own malloc
 * and free, and record the call here.
 */
#include <stdbool.h>
#include <stdlib.h>

#include "inproc/interpose/supplement_events.h"
#include "inproc/interpose/wrap.h"

#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

struct operator_route {
	const char *symbol;
	void *next; /* where calls are passed on to, or NULL if we serve them */
	bool known;
};

static const void *module_of(const void *address)
{
	Dl_info info;

	return dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* There is no next operator where the C++ runtime came with a dlopened library. */
static COLD void find_route(struct operator_route *route)
{
	void *next = dlsym(RTLD_NEXT, route->symbol);

	if (!next)
		dlerror();
	else if (module_of(next) != module_of(NEXT(aligned_alloc)))
		store_relaxed(&route->next, next);
	store_release(&route->known, true);
}

static ALWAYS_INLINE void *passed_on_to(struct operator_route *route)
{
	if (unlikely(!load_acquire(&route->known)))
		find_route(route);
	return load_relaxed(&route->next);
}

/* True if LTTng's wrapper was preloaded after us, so that the next malloc and free are its own. */
static bool lttng_is_next(void)
{
	static int answer = -1;

	if (unlikely(load_relaxed(&answer) < 0)) {
		void *wrapper = dlsym(RTLD_NEXT, "lttng_ust_libc_wrapper_malloc_ctor");

		store_relaxed(&answer, module_of(wrapper) == module_of(NEXT(malloc)));
	}
	return load_relaxed(&answer);
}

static void *allocate(size_t size, size_t alignment, void *caller)
{
	size_t at_least_one = size ? size : 1;
	void *block = NULL;

	if (!alignment) {
		block = NEXT(malloc)(at_least_one);
		if (block && !lttng_is_next())
			RECORD(lttng_ust_callstack_libc, malloc, size, block, caller);
	} else if (!NEXT(posix_memalign)(&block,
					 alignment < sizeof(block) ? sizeof(block) : alignment,
					 at_least_one) &&
		   !lttng_is_next()) {
		RECORD(lttng_ust_callstack_libc, memalign, alignment, size, block, caller);
	}
	return block;
}

static void release(void *block, void *caller)
{
	if (block && !lttng_is_next())
		RECORD(lttng_ust_callstack_libc, free, block, caller);
	NEXT(free)(block);
}

/* When memory runs out, the operator that we replaced calls the new-handler and throws. */
static COLD void *replaced_operator(const char *symbol, void *caller)
{
	void *found = dlsym(RTLD_NEXT, symbol);
	Dl_info info;

	if (!found && dladdr(caller, &info)) {
		void *library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);

		found = library ? dlsym(library, symbol) : NULL;
		if (library)
			dlclose(library);
	}
	if (!found)
		abort();
	return found;
}

/* Passing on is a tail call, so that an optimised build leaves no frame of ours in the stack. */
#define OPERATOR_NEW(name, mangled, parameters, arguments, alignment) \
	EXPORT void *name parameters __asm__(mangled); \
	void *name parameters \
	{ \
		static struct operator_route route = { .symbol = (mangled) }; \
		__typeof__(name) *next = passed_on_to(&route); \
		if (!next) { \
			void *block = allocate(size, alignment, CALLER()); \
			if (block) \
				return block; \
			next = replaced_operator(route.symbol, CALLER()); \
		} \
		return next arguments; \
	}

#define OPERATOR_DELETE(name, mangled, parameters, arguments) \
	EXPORT void name parameters __asm__(mangled); \
	void name parameters \
	{ \
		static struct operator_route route = { .symbol = (mangled) }; \
		__typeof__(name) *next = passed_on_to(&route); \
		if (next) \
			next arguments; \
		else \
			release(block, CALLER()); \
	}

/* clang-format off */
#define OPERATORS(kind, new, delete) \
	OPERATOR_NEW(new_##kind, new SIZE, (size_t size), (size), 0) \
	OPERATOR_NEW(new_##kind##_nothrow, new SIZE NOTHROW, \
		(size_t size, const void *tag), (size, tag), 0) \
	OPERATOR_NEW(new_##kind##_aligned, new SIZE ALIGNED, \
		(size_t size, size_t alignment), (size, alignment), alignment) \
	OPERATOR_NEW(new_##kind##_aligned_nothrow, new SIZE ALIGNED NOTHROW, \
		(size_t size, size_t alignment, const void *tag), (size, alignment, tag), alignment) \
	OPERATOR_DELETE(delete_##kind, delete "Pv", (void *block), (block)) \
	OPERATOR_DELETE(delete_##kind##_sized, delete "Pv" SIZE, \
		(void *block, size_t size), (block, size)) \
	OPERATOR_DELETE(delete_##kind##_nothrow, delete "Pv" NOTHROW, \
		(void *block, const void *tag), (block, tag)) \
	OPERATOR_DELETE(delete_##kind##_aligned, delete "Pv" ALIGNED, \
		(void *block, size_t alignment), (block, alignment)) \
	OPERATOR_DELETE(delete_##kind##_sized_aligned, delete "Pv" SIZE ALIGNED, \
		(void *block, size_t size, size_t alignment), (block, size, alignment)) \
	OPERATOR_DELETE(delete_##kind##_aligned_nothrow, delete "Pv" ALIGNED NOTHROW, \
		(void *block, size_t alignment, const void *tag), (block, alignment, tag))

OPERATORS(object, "_Znw", "_Zdl")
OPERATORS(array, "_Zna", "_Zda")
/* clang-format on */
