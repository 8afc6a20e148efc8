#include "inproc/ust/tracer_tls.h"

#include "common/base/compiler.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"

#ifdef __x86_64__

/* From the thread pointer, by module id. */
static intptr_t offsets[1024];
static bool has_all = true;

static ALWAYS_INLINE char *thread_pointer(void)
{
	char *pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

static void *hook___tls_get_addr(const struct tls_index *index)
{
	return thread_pointer() + offsets[index->module] + index->offset;
}

static int note_offset(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void) size, (void) unused;
	if (info->dlpi_tls_modid >= ARRAY_SIZE(offsets) ||
	    (info->dlpi_tls_modid && !info->dlpi_tls_data))
		has_all = false;
	else if (info->dlpi_tls_modid)
		offsets[info->dlpi_tls_modid] = (char *) info->dlpi_tls_data - thread_pointer();
	return 0;
}

void tracer_tls_install(void)
{
	static const struct hook hooks[] = { REPLACEMENT(__tls_get_addr), { 0 } };

	dl_iterate_phdr(note_offset, NULL);
	if (!has_all)
		return;
	rebind_imports(&known_modules.ust, hooks);
	rebind_imports(&known_modules.ust_common, hooks);
	rebind_imports(&known_modules.ust_tracepoint, hooks);
}

#else

/* With TLS descriptors, as on aarch64, the loader has done the same already. */
void tracer_tls_install(void)
{
}

#endif
