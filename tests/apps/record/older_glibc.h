/* What glibc has only from 2.34 on, as a program of that time would do it. */
#ifndef TESTS_RECORD_OLDER_GLIBC_H
#define TESTS_RECORD_OLDER_GLIBC_H

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#if !__GLIBC_PREREQ(2, 34)
#define closefrom(first) syscall(SYS_close_range, first, ~0U, 0)
#define _Fork() syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)
#endif

#endif
