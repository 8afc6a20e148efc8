#include "refuse.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "provider/common.h"

/* A call is refused if that argument is in the range. */
static const struct call {
	const char *name;
	unsigned number, argument, lowest, highest;
} calls[] = {
#define ALWAYS(name) \
	{ \
#name, SYS_##name, 0, 0, UINT32_MAX \
	}
	ALWAYS(mmap),
	ALWAYS(munmap),
	ALWAYS(madvise),
	ALWAYS(msync),
	ALWAYS(process_vm_readv),
	ALWAYS(getpid),
	ALWAYS(getppid),
	ALWAYS(getcwd),
	ALWAYS(readlinkat),
#ifdef SYS_readlink
	ALWAYS(readlink),
#endif
	ALWAYS(openat),
	ALWAYS(statx),
	ALWAYS(lseek),
	ALWAYS(read),
	ALWAYS(close),
	/* LTTng and the test programs cannot do without the ordinary uses of these. */
	{ "rt_sigprocmask", SYS_rt_sigprocmask, 0, SIG_SETMASK + 1, UINT32_MAX },
	{ "sigaltstack", SYS_sigaltstack, 0, 0, 0 },
	{ "tgkill", SYS_tgkill, 2, 0, 0 },
};

static void refuse(const struct call *call, unsigned error)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, args) + 8 * call->argument),
		BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, call->lowest, 0, 2),
		BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, call->highest, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { LENGTH(steps), steps };

	REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
	REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

void refuse_system_calls(void)
{
	const char *names = getenv("REFUSE"), *error = getenv("REFUSE_WITH");

	while (names && error && *names) {
		size_t length = strcspn(names, ","), i = 0;

		while (strlen(calls[i].name) != length ||
		       strncmp(calls[i].name, names, length) != 0)
			REQUIRE(++i < LENGTH(calls));
		refuse(&calls[i], atoi(error));
		names += length + (names[length] == ',');
	}
}
