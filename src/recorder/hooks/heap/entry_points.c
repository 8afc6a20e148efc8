/* SPDX-License-Identifier: MIT */
#include "recorder/hooks/heap/entry_points.h"

#include <stddef.h>

#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* The standard name, and its aliases in glibc, jemalloc, tcmalloc and mimalloc. */
#define STANDARD(name) #name " __libc_" #name " je_" #name " tc_" #name " mi_" #name " "
#define JEMALLOC(name) #name " je_" #name " "
#define NEW(suffix) "_Znw" SIZE suffix " _Zna" SIZE suffix " "
#define DELETE(suffix) "_ZdlPv" suffix " _ZdaPv" suffix " "
#define TC_NEW(suffix) "tc_new" suffix " tc_newarray" suffix " "
#define TC_DELETE(suffix) "tc_delete" suffix " tc_deletearray" suffix " "

#define ENTRY(event_, arguments_, names_, ...) \
	{ \
		.names = (names_), .event = HEAP_##event_, .arguments = (arguments_), __VA_ARGS__ \
	}

const char *const allocator_marks[] = { "malloc", "je_malloc", "tc_malloc", "mi_malloc", NULL };

/* clang-format off */
const struct entry_point entry_points[] = {
	ENTRY(MALLOC, "s", STANDARD(malloc) JEMALLOC(mallocx) "tc_malloc_skip_new_handler "
		"mi_malloc_small mi_zalloc mi_zalloc_small mi_umalloc mi_umalloc_small "
		"mi_uzalloc_small"),
	ENTRY(FREE, "p", STANDARD(free) STANDARD(cfree) STANDARD(free_sized)
		STANDARD(free_aligned_sized) JEMALLOC(dallocx) JEMALLOC(sdallocx)
		"mi_free_size mi_free_aligned mi_free_size_aligned vfree mi_ufree mi_free_small "
		"mi_free_small_nonnull mi_free_small_local mi_free_small_local_nonnull"),
	ENTRY(CALLOC, "ns", STANDARD(calloc) "mi_mallocn mi_calloc_aligned mi_calloc_aligned_at "
		"mi_ucalloc"),
	ENTRY(REALLOC, "ps", STANDARD(realloc) JEMALLOC(rallocx) STANDARD(reallocf)
		"mi_expand mi__expand mi_rezalloc mi_realloc_aligned mi_realloc_aligned_at "
		"mi_rezalloc_aligned mi_rezalloc_aligned_at mi_new_realloc mi_urealloc"),
	ENTRY(REALLOC, "pns", STANDARD(reallocarray) "mi_reallocn mi_recalloc mi_new_reallocn "
		"mi_recalloc_aligned mi_recalloc_aligned_at mi_aligned_recalloc "
		"mi_aligned_offset_recalloc", .is_extension = true),
	ENTRY(REALLOC, "ons", "reallocarr mi_reallocarr"),
	ENTRY(REALLOC, "ps", JEMALLOC(xallocx), .variant = VARIANT_RESIZES_IN_PLACE),
	ENTRY(MEMALIGN, "as", STANDARD(memalign)),
	ENTRY(POSIX_MEMALIGN, "oas", STANDARD(posix_memalign) "__posix_memalign"),
	ENTRY(OTHER_MEMALIGN, "as", STANDARD(aligned_alloc)),
	ENTRY(OTHER_MEMALIGN, "s", STANDARD(valloc), .variant = VARIANT_PAGE_ALIGNED),
	ENTRY(OTHER_MEMALIGN, "s", STANDARD(pvalloc), .variant = VARIANT_WHOLE_PAGES),
	ENTRY(MALLOC, "", "strdup strndup mi_strdup mi_strndup mi_mbsdup mi_heap_strdup "
		"mi_heap_strndup", .variant = VARIANT_COPIES_TEXT, .is_extension = true),
	ENTRY(MALLOC, "o", "mi_dupenv_s", .variant = VARIANT_COPIES_TEXT),
	/*
	 * These allocate only if their last argument is NULL. Otherwise they return that argument.
	 */
	ENTRY(MALLOC, "-p", "realpath mi_realpath", .variant = VARIANT_COPIES_TEXT,
		.is_extension = true),
	ENTRY(MALLOC, "-p", "mi_stats_get_json", .variant = VARIANT_COPIES_TEXT),
	ENTRY(MALLOC, "--p", "mi_heap_realpath mi_heap_stats_get_json mi_subproc_stats_get_json "
		"mi_stats_as_json", .variant = VARIANT_COPIES_TEXT),

	/*
	 * The C++ runtime's new and delete call malloc and free. An allocator's own versions may
	 * not.
	 */
	ENTRY(OTHER_MALLOC, "s", NEW("") NEW(NOTHROW) TC_NEW("") TC_NEW("_nothrow")
		"mi_new mi_new_nothrow"),
	ENTRY(OTHER_MALLOC, "ns", "mi_new_n"),
	ENTRY(OTHER_MEMALIGN, "sa", NEW(ALIGNED) NEW(ALIGNED NOTHROW) TC_NEW("_aligned")
		TC_NEW("_aligned_nothrow") "mi_new_aligned mi_new_aligned_nothrow "
		"mi_malloc_aligned mi_malloc_aligned_at mi_zalloc_aligned mi_zalloc_aligned_at "
		"mi_umalloc_aligned mi_uzalloc_aligned"),
	ENTRY(OTHER_FREE, "p", DELETE("") DELETE(SIZE) DELETE(NOTHROW) DELETE(ALIGNED)
		DELETE(SIZE ALIGNED) DELETE(ALIGNED NOTHROW) TC_DELETE("") TC_DELETE("_sized")
		TC_DELETE("_nothrow") TC_DELETE("_aligned") TC_DELETE("_sized_aligned")
		TC_DELETE("_aligned_nothrow")),

	/* mimalloc's functions whose first argument is a heap, or one thread's part of a heap. */
	ENTRY(MALLOC, "-s", "mi_heap_malloc mi_heap_malloc_small mi_heap_zalloc mi_heap_alloc_new "
		"mi_heap_zalloc_small mi_theap_malloc mi_theap_malloc_small mi_theap_zalloc "
		"mi_theap_zalloc_small mi_theap_alloc_new mi_theap_alloc_new_nothrow"),
	ENTRY(MALLOC, "-w", "mi_theap_wmalloc_small mi_theap_wzalloc_small"),
	ENTRY(CALLOC, "-ns", "mi_heap_calloc mi_heap_mallocn mi_heap_calloc_aligned "
		"mi_heap_calloc_aligned_at mi_heap_alloc_new_n mi_theap_calloc "
		"mi_theap_alloc_new_n"),
	ENTRY(REALLOC, "-ps", "mi_heap_realloc mi_heap_reallocf mi_heap_rezalloc "
		"mi_heap_realloc_aligned mi_heap_realloc_aligned_at mi_heap_rezalloc_aligned "
		"mi_heap_rezalloc_aligned_at mi_theap_realloc mi_theap_rezalloc"),
	ENTRY(REALLOC, "-pns", "mi_heap_reallocn mi_heap_recalloc mi_heap_recalloc_aligned "
		"mi_heap_recalloc_aligned_at"),
	ENTRY(OTHER_MEMALIGN, "-sa", "mi_heap_malloc_aligned mi_heap_malloc_aligned_at "
		"mi_heap_zalloc_aligned mi_heap_zalloc_aligned_at mi_theap_malloc_aligned "
		"mi_theap_zalloc_aligned"),
	ENTRY(FREE, "", "mi_heap_destroy mi_subproc_destroy", .variant = VARIANT_FREES_A_HEAP),
	{ 0 },
};
/* clang-format on */
