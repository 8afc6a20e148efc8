/* SPDX-License-Identifier: MIT */
/*
 * The functions of libc that real-time code must not call. A name that this libc lacks is passed
 * over. SYMBOL=NAME records a symbol under a better-known name. A test compares these lists with
 * the functions of the real libc that hold a system call.
 */
#ifndef RECORDER_HOOKS_TIME_REALTIME_UNSAFE_FUNCTIONS_H
#define RECORDER_HOOKS_TIME_REALTIME_UNSAFE_FUNCTIONS_H

#define NAMES(...) #__VA_ARGS__ " "

/* clang-format off */
/* Unlocking is not listed, since the locking that comes before it is. */
#define LOCKING_FUNCTIONS NAMES( \
	pthread_mutex_lock pthread_mutex_trylock pthread_mutex_timedlock pthread_mutex_clocklock \
	pthread_mutex_setprioceiling pthread_rwlock_rdlock pthread_rwlock_wrlock \
	pthread_rwlock_tryrdlock pthread_rwlock_trywrlock pthread_rwlock_timedrdlock \
	pthread_rwlock_timedwrlock pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock \
	pthread_spin_lock pthread_spin_trylock mtx_lock mtx_trylock mtx_timedlock flockfile \
	ftrylockfile __pthread_mutex_timedlock64 __pthread_mutex_clocklock64 \
	__pthread_rwlock_timedrdlock64 __pthread_rwlock_timedwrlock64 \
	__pthread_rwlock_clockrdlock64 __pthread_rwlock_clockwrlock64 __mtx_timedlock64)

/* These take one of libc's own locks, such as a stream's. */
#define INTERNALLY_LOCKING_FUNCTIONS NAMES( \
	printf fprintf vprintf vfprintf wprintf fwprintf vwprintf vfwprintf __printf_chk \
	__fprintf_chk __vprintf_chk __vfprintf_chk __wprintf_chk __fwprintf_chk __vwprintf_chk \
	__vfwprintf_chk puts fputs fputws putc _IO_putc fputc putchar putwc fputwc putwchar \
	fwrite fread __fread_chk fflush fpurge __fpurge getc _IO_getc fgetc getchar getwc fgetwc \
	getwchar ungetc ungetwc fgets __fgets_chk fgetws getline getdelim __getdelim scanf \
	fscanf vscanf vfscanf __isoc99_scanf __isoc99_fscanf __isoc99_vscanf __isoc99_vfscanf \
	__isoc23_scanf __isoc23_fscanf __isoc23_vscanf __isoc23_vfscanf fseek fseeko fseeko64 \
	ftell ftello ftello64 fgetpos fgetpos64 fsetpos fsetpos64 rewind setbuf setbuffer \
	setlinebuf setvbuf fmemopen open_memstream fopencookie perror readdir readdir64 rand \
	random srand srandom localtime localtime_r gmtime gmtime_r mktime timegm tzset ctime \
	ctime_r __localtime64 __localtime64_r __gmtime64 __gmtime64_r __mktime64 setenv unsetenv \
	putenv setlocale __cxa_atexit dlsym dlvsym dladdr dl_iterate_phdr backtrace malloc_trim \
	mallinfo mallinfo2 mallopt)

/* These exist in order to block. */
#define WAITING_FUNCTIONS NAMES( \
	pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait cnd_wait cnd_timedwait \
	pthread_barrier_wait pthread_join pthread_timedjoin_np pthread_clockjoin_np thrd_join \
	sem_wait sem_timedwait sem_clockwait sleep usleep nanosleep clock_nanosleep thrd_sleep \
	pause poll ppoll __poll_chk __ppoll_chk select pselect epoll_wait epoll_pwait \
	epoll_pwait2 sigwait sigwaitinfo sigtimedwait sigsuspend wait waitpid wait3 wait4 waitid \
	aio_suspend aio_suspend64 system flock lockf lockf64 semop semtimedop \
	__pthread_cond_timedwait64 __pthread_cond_clockwait64 __cnd_timedwait64 \
	__pthread_timedjoin_np64 __pthread_clockjoin_np64 __sem_timedwait64 __sem_clockwait64 \
	__nanosleep64 __clock_nanosleep_time64 __thrd_sleep64 __ppoll64 __ppoll64_chk __select64 \
	__pselect64 __epoll_pwait2_time64 __sigtimedwait64 __wait3_time64 __wait4_time64 \
	__aio_suspend_time64 __semtimedop64)

/* stdio calls the first four to fill and flush a buffer. */
#define FILE_FUNCTIONS NAMES( \
	_IO_file_read=read _IO_file_write=write _IO_file_seek=lseek _IO_file_stat=fstat open \
	open64 openat openat64 openat2 __open_2 __open64_2 __openat_2 __openat64_2 creat creat64 \
	close close_range closefrom fopen fopen64 freopen freopen64 fdopen fclose popen pclose \
	tmpfile tmpfile64 mkstemp mkstemp64 mkostemp mkostemp64 mkdtemp opendir fdopendir \
	closedir rewinddir scandir scandir64 getdents64 glob glob64 ftw nftw realpath \
	__realpath_chk read readv pread pread64 preadv preadv64 preadv2 preadv64v2 __read_chk \
	__pread_chk __pread64_chk write writev pwrite pwrite64 pwritev pwritev64 pwritev2 \
	pwritev64v2 dprintf vdprintf __dprintf_chk __vdprintf_chk lseek lseek64 dup dup2 dup3 \
	pipe pipe2 fcntl fcntl64 ioctl isatty ttyname ttyname_r tcdrain tcflow tcflush tcgetattr \
	tcsetattr tcsendbreak tcgetpgrp tcsetpgrp stat stat64 fstat fstat64 lstat lstat64 \
	fstatat fstatat64 statx __xstat __xstat64 __fxstat __fxstat64 __lxstat __lxstat64 \
	__fxstatat __fxstatat64 statfs statfs64 fstatfs fstatfs64 statvfs statvfs64 fstatvfs \
	fstatvfs64 access faccessat euidaccess chdir fchdir chroot getcwd __getcwd_chk chmod \
	fchmod fchmodat chown fchown lchown fchownat umask link linkat symlink symlinkat \
	readlink readlinkat __readlink_chk unlink unlinkat remove rename renameat renameat2 \
	mkdir mkdirat rmdir mknod mknodat mkfifo mkfifoat truncate truncate64 ftruncate \
	ftruncate64 fallocate fallocate64 posix_fallocate posix_fallocate64 posix_fadvise \
	posix_fadvise64 readahead sync syncfs fsync fdatasync sync_file_range copy_file_range \
	sendfile sendfile64 splice tee vmsplice utime utimes futimes futimens utimensat getxattr \
	fgetxattr lgetxattr setxattr fsetxattr lsetxattr listxattr flistxattr llistxattr \
	removexattr fremovexattr lremovexattr name_to_handle_at open_by_handle_at inotify_init \
	inotify_init1 inotify_add_watch inotify_rm_watch fanotify_init fanotify_mark \
	epoll_create epoll_create1 epoll_ctl eventfd eventfd_read eventfd_write signalfd \
	timerfd_create timerfd_gettime timerfd_settime memfd_create shm_open shm_unlink aio_read \
	aio_read64 aio_write aio_write64 syslog vsyslog __syslog_chk __vsyslog_chk dlopen \
	dlmopen dlclose __stat64_time64 __fstat64_time64 __lstat64_time64 __fstatat64_time64 \
	__fcntl_time64 __ioctl_time64 __timerfd_gettime64 __timerfd_settime64 __utimensat64 \
	__futimens64)

/* The name lookups open files or sockets. */
#define COMMUNICATING_FUNCTIONS NAMES( \
	socket socketpair bind listen accept accept4 connect shutdown getsockname getpeername \
	getsockopt setsockopt send sendto sendmsg sendmmsg recv recvfrom recvmsg recvmmsg \
	__recv_chk __recvfrom_chk getaddrinfo getnameinfo gethostbyname gethostbyname_r \
	gethostbyname2 gethostbyaddr getifaddrs if_nametoindex gethostname getpwnam getpwnam_r \
	getpwuid getpwuid_r getgrnam getgrnam_r getgrgid getgrgid_r herror mq_open mq_close \
	mq_unlink mq_notify mq_getattr mq_setattr mq_send mq_timedsend mq_receive \
	mq_timedreceive msgget msgctl msgsnd msgrcv semget semctl shmget shmctl shmat shmdt \
	sem_open sem_close sem_unlink __sendmsg64 __sendmmsg64 __recvmsg64 __recvmmsg64 \
	__getsockopt64 __setsockopt64 __mq_timedsend_time64 __mq_timedreceive_time64)

/* Waking a thread enters the kernel whenever there is one to wake. */
#define PROCESS_FUNCTIONS NAMES( \
	syscall mmap mmap64 munmap mremap mprotect madvise posix_madvise msync mincore mlock \
	mlock2 munlock mlockall munlockall brk sbrk remap_file_pages pkey_alloc pkey_free \
	pkey_mprotect process_madvise process_mrelease process_vm_readv process_vm_writev fork \
	_Fork vfork clone posix_spawn posix_spawnp execl execle execlp execv execve execveat \
	execvp execvpe fexecve daemon pthread_create thrd_create pthread_cancel pthread_kill \
	pthread_sigqueue pthread_sigmask pthread_setname_np pthread_getname_np \
	pthread_setschedparam pthread_getschedparam pthread_setschedprio pthread_setaffinity_np \
	pthread_getaffinity_np pthread_getattr_np pthread_cond_signal pthread_cond_broadcast \
	cnd_signal cnd_broadcast sem_post sched_yield thrd_yield sched_getaffinity \
	sched_setaffinity sched_getparam sched_setparam sched_getscheduler sched_setscheduler \
	sched_getattr sched_setattr sched_get_priority_max sched_get_priority_min \
	sched_rr_get_interval nice getpriority setpriority kill killpg tgkill raise sigqueue \
	signal __sysv_signal sigaction sigprocmask sigpending sigaltstack getcontext setcontext \
	swapcontext alarm getitimer setitimer timer_create timer_delete timer_gettime \
	timer_settime timer_getoverrun clock times getrusage clock_getcpuclockid clock_settime \
	clock_adjtime settimeofday adjtimex getpid getppid gettid getpgid getpgrp getsid setpgid \
	setsid getuid geteuid getgid getegid getresuid getresgid getgroups setuid seteuid \
	setreuid setresuid setfsuid setgid setegid setregid setresgid setfsgid setgroups capget \
	capset getrlimit getrlimit64 setrlimit setrlimit64 prlimit prlimit64 prctl arch_prctl \
	personality ptrace pidfd_open pidfd_getfd pidfd_send_signal setns unshare uname sysinfo \
	get_nprocs getloadavg getrandom getentropy arc4random ioperm iopl modify_ldt acct \
	klogctl quotactl reboot vhangup swapon swapoff sethostname setdomainname init_module \
	delete_module mount umount umount2 mount_setattr move_mount open_tree pivot_root fsopen \
	fsconfig fsmount fspick __getrusage64 __timer_gettime64 __timer_settime64 __getitimer64 \
	__setitimer64 __prctl_time64 __clock_settime64)

/* These count only for a clock that the vDSO does not serve. */
#define CLOCK_FUNCTIONS NAMES( \
	clock_gettime __clock_gettime64)

/* clang-format on */

#endif
