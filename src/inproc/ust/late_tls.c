#include "inproc/ust/late_tls.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "common/base/compiler.h"
#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/support/system.h"
#include "inproc/ust/tracer_signals.h"
#include "inproc/ust/tracer_tls.h"

#ifdef __x86_64__

enum {
	PART_ALIGNMENT = 64
};

void *__tls_get_addr(const struct tls_index *index);

/* One library's variables, within each thread's block. */
static struct tls_part {
	unsigned long module;
	size_t offset, image_size;
	const void *image;
} parts[3];
static size_t part_count, block_size = PART_ALIGNMENT;

/* The parts follow it. */
struct tls_block {
	struct tls_block *next;
	struct tls_block **owner;
};

static struct tls_block *all_blocks;
static THREAD_LOCAL struct tls_block *own_block;

/* glibc reuses stacks, and no two live threads have their variables at one address. */
static struct tls_block *find_or_make_block(void)
{
	struct tls_block *block = load_acquire(&all_blocks);

	while (block && block->owner != &own_block)
		block = block->next;
	if (block || !(block = pages_map(block_size)))
		return block;
	block->owner = &own_block;
	block->next = load_relaxed(&all_blocks);
	while (!__atomic_compare_exchange_n(&all_blocks, &block->next, block, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		continue;
	return block;
}

__attribute__((force_align_arg_pointer)) static COLD NOINLINE struct tls_block *adopt_block(void)
{
	struct tls_block *block = find_or_make_block();
	sigset_t all, before;

	sigfillset(&all);
	tracer_change_signals(SIG_BLOCK, &all, &before);
	if (block && !own_block) {
		memset(block + 1, 0, block_size - sizeof(*block));
		for (size_t i = 0; i < part_count; i++)
			memcpy((char *) block + parts[i].offset, parts[i].image,
			       parts[i].image_size);
		own_block = block;
	}
	tracer_change_signals(SIG_SETMASK, &before, NULL);
	return own_block;
}

static void *hook___tls_get_addr(const struct tls_index *index)
{
	char *block = (char *) (likely(own_block) ? own_block : adopt_block());

	for (size_t i = 0; block && i < part_count; i++) {
		if (parts[i].module == index->module)
			return block + parts[i].offset + index->offset;
	}
	return __tls_get_addr(index);
}

static int add_part(struct dl_phdr_info *info, size_t size, void *module)
{
	(void) size;
	if (info->dlpi_phdr != ((const struct dynamic_module *) module)->headers)
		return 0;
	for (const ElfW(Phdr) *each = info->dlpi_phdr; each < info->dlpi_phdr + info->dlpi_phnum;
	     each++) {
		if (each->p_type != PT_TLS)
			continue;
		parts[part_count++] =
			(struct tls_part){ info->dlpi_tls_modid, block_size, each->p_filesz,
					   (void *) (info->dlpi_addr + each->p_vaddr) };
		block_size += (each->p_memsz + PART_ALIGNMENT - 1) & -PART_ALIGNMENT;
	}
	return 1;
}

/*
 * A thread's first event sets a key under lttng-ust's lock. In a program that has many keys
 * already, that allocates, so it waits until lttng-ust has unlocked and lets signals in again.
 */
static THREAD_LOCAL const void *postponed_value;
static pthread_key_t postponed_key;

static int hook_pthread_setspecific(pthread_key_t key, const void *value)
{
	store_relaxed(&postponed_key, key);
	postponed_value = value;
	return 0;
}

static int hook_pthread_sigmask(int how, const sigset_t *mask, sigset_t *old)
{
	const void *value = postponed_value;

	postponed_value = NULL;
	if (value)
		pthread_setspecific(load_relaxed(&postponed_key), value);
	return tracer_change_signals(how, mask, old);
}

void late_tls_install(void)
{
	static const struct hook hooks[] = { REPLACEMENT(__tls_get_addr), { 0 } };
	static const struct hook of_common[] = { REPLACEMENT(pthread_setspecific),
						 REPLACEMENT(pthread_sigmask),
						 { 0 } };
	struct dynamic_module *modules[ARRAY_SIZE(parts)] = { &known_modules.ust,
							      &known_modules.ust_common,
							      &known_modules.ust_tracepoint };

	for (size_t i = 0; i < ARRAY_SIZE(modules); i++) {
		dl_iterate_phdr(add_part, modules[i]);
		rebind_imports(modules[i], hooks);
	}
	rebind_imports(&known_modules.ust_common, of_common);
}

#else

/* record enters no running process on other processors. */
void late_tls_install(void)
{
}

#endif
