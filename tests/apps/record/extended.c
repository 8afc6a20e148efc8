/* Calls each extended function that the process's allocator has, and prints the sizes that it
 * leaks. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef uintptr_t word;

static word (*function)(word, word, word, word, word, word);
static word size = 5000;
static void *volatile kept;

static int has(const char *name)
{
	size++;
	return !!(function = dlsym(RTLD_DEFAULT, name));
}

#define CALL(a, b, c, d, e, f, ...) function(a, b, c, d, e, f)
#define LEAK(name, ...) \
	if (has(name) && (kept = (void *) CALL(__VA_ARGS__, 0, 0, 0, 0, 0, 0))) \
	printf("%d\n", (int) size)
#define RELEASE(name, ...) \
	if (has(name)) \
	CALL((word) malloc(size), __VA_ARGS__, 0, 0, 0, 0, 0)

int main(void)
{
	word heap = has("mi_heap_new") ? function(0, 0, 0, 0, 0, 0) : 0;
	word thread_heap = has("mi_theap_get_default") ? function(0, 0, 0, 0, 0, 0) : 0;

	LEAK("mallocx", size);
	LEAK("rallocx", (word) malloc(5900), size);
	RELEASE("dallocx", 0);
	RELEASE("sdallocx", size);
	RELEASE("free_sized", size);
	LEAK("tc_malloc", size);
	LEAK("tc_new", size);
	LEAK("tc_calloc", 1, size);
	LEAK("tc_memalign", 64, size);
	RELEASE("tc_free_sized", size);
	RELEASE("tc_delete", 0);
	LEAK("mi_zalloc", size);
	LEAK("mi_malloc_aligned", size, 64);
	LEAK("mi_reallocn", (word) malloc(5901), 1, size);
	LEAK("mi_heap_malloc", heap, size);
	LEAK("mi_heap_recalloc_aligned_at", heap, (word) calloc(1, 5902), 1, size, 64, 0);
	RELEASE("mi_free_size", size);
	RELEASE("mi_ufree", 0);
	LEAK("mi_umalloc", size);
	LEAK("mi_ucalloc", 1, size);
	LEAK("mi_urealloc", (word) malloc(5904), size);
	LEAK("mi_uzalloc_aligned", size, 64);
	LEAK("mi_theap_malloc", thread_heap, size);
	LEAK("mi_theap_calloc", thread_heap, 1, size);
	LEAK("mi_theap_rezalloc", thread_heap, (word) calloc(1, 5905), size);
	LEAK("mi_theap_zalloc_aligned", thread_heap, size, 64);
	if (has("reallocarr") && (kept = malloc(5906)) &&
	    !(int) function((word) &kept, 1, size, 0, 0, 0))
		printf("%d\n", (int) size);
	LEAK("reallocarray", (word) malloc(5903), 1, size);
	return 0;
}
