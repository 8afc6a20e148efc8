/* SPDX-License-Identifier: MIT */
#include "chain.h"

#include <check.h>
#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>

#include "../../seeded.h"
#include "common/base/compiler.h"
#include "common/base/string.h"
#include "common/system/system.h"

enum {
	ALTERNATE_STACK_SIZE = 4 << 20
};

static const struct step *volatile signalled_step;
static char *trap_page;

const struct links *chain_load_library(int number, void **ret_handle)
{
	static const char *const names[CHAIN_LIBRARIES] = { "links.so", "links_with_fp.so",
							    "links_twin.so" };
	const char *program = program_invocation_name;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s../unwind/.libs/%s",
		 (int) (string_base_name(program) - program), program, names[number]);
	*ret_handle = dlopen(path, RTLD_NOW);
	ck_assert_msg(*ret_handle, "%s", dlerror());
	return dlsym(*ret_handle, "loaded");
}

static void go_on(int number)
{
	const struct step *step = signalled_step;

	RUN_NEXT(step);
	if (number == SIGSEGV)
		mprotect(trap_page, 1, PROT_READ | PROT_WRITE);
}

void chain_prepare_signals(void)
{
	stack_t alternate = { .ss_sp = pages_map(ALTERNATE_STACK_SIZE),
			      .ss_size = ALTERNATE_STACK_SIZE };
	struct sigaction action = { .sa_handler = go_on, .sa_flags = SA_NODEFER };

	trap_page = pages_map(1);
	ck_assert_int_eq(sigaltstack(&alternate, NULL), 0);
	sigaction(SIGUSR1, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);
	action.sa_flags |= SA_ONSTACK;
	sigaction(SIGUSR2, &action, NULL);
}

static void raise_for(const struct step *step, int number)
{
	signalled_step = step;
	raise(number);
}

void link_signal(const struct step *step)
{
	raise_for(step, SIGUSR1);
}

void link_signal_on_alternate_stack(const struct step *step)
{
	raise_for(step, SIGUSR2);
}

void link_fault_in_leaf(const struct step *step)
{
	signalled_step = step;
	mprotect(trap_page, 1, PROT_NONE);
	(step->size % 2 ? &with_fp : &without_fp)->store_in_leaf(trap_page);
	signal_fence();
}

struct step chain_random_link(uint64_t *seed, const struct links *links)
{
	link_function *run = links->of_kind[seeded_below(seed, LINK_COMMON_KINDS)];

	return (struct step){ run, seeded_below(seed, 400) };
}

struct step chain_random_signal(uint64_t *seed)
{
	link_function *const links[] = { link_signal, link_signal_on_alternate_stack,
					 link_fault_in_leaf };
	link_function *run = links[seeded_below(seed, ARRAY_SIZE(links))];

	return (struct step){ run, seeded_below(seed, 2) };
}
