/* SPDX-License-Identifier: MIT */
#include "tool/analyse/select/runtime_names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "tool/base/util/memory.h"

#define PATTERNS(...) \
	(const char *const[]) \
	{ \
		__VA_ARGS__, NULL \
	}

/* clang-format off */
static const char *const *const patterns[RUNTIME_NAME_KINDS] = {
	[RETAINING_SYMBOL] = PATTERNS(
		"_IO_?(w)@(file_doallocate|doallocbuf|default_doallocate|default_pbackfail)",
		"?(__)@(setlocale|bindtextdomain|bind_textdomain_codeset|textdomain|*gettext|dcigettext)",
		"?(__)@(tzset|tz_convert|localtime|gmtime|ctime|mktime|timegm|timelocal)?(64)?(_r)",
		"?(__)@(strftime|wcsftime|strptime|strerror|strsignal|perror|psignal|getdate)?(_l|_r)",
		"?(__|_IO_)@(mb?(s)?(n)?(r)towc?(s)|wc?(s)?(n)?(r)tomb?(s)|mb?(r)len|btowc|wctob|fwide)?(_chk)",
		"?(__)?(f)@(get|set)@(pw|gr|sp|sg|host|serv|proto|net|netgr|rpc|alias|tty|fs)@(nam|uid|gid|ent|by*)?(_r)",
		"?(__)@(getgrouplist|initgroups|getlogin|getlogin_r|getnameinfo|getmntent|ttyname)",
		"?(__)@(getut?(x)@(ent|id|line)|utmp?(x)name|@(get|set)usershell|getpass|?(q)fcvt|getfs@(spec|file))",
		"?(__)@(setenv|putenv|add_to_environ|openlog|syslog|vsyslog|syslog_chk|backtrace)",
		"?(__)@(cxa_atexit|atexit|on_exit|cxa_at_quick_exit|cxa_thread_atexit*|register_atfork)",
		"?(__|___)@(pthread_create|thrd_create|pthread_setspecific|tss_set|cxa_get_globals)?(_2_1)",
		"?(__|___)@(dlopen|dlmopen|dlsym|dlvsym|dlerror|register_printf_*)",
		"?(__)@(aio_@(read|write|fsync|enqueue_request)|lio_listio)?(64)",
		"@(_dl_*|_dlerror_run|_nl_*|_nss_*|__nss_*|__resolv_*|__res_*|__check_pf|__gconv_[flg]*)",
		"@(__wcsmbs_*|gaiconf_init|__emutls_get_address|_Unwind_Find_FDE)"),
	[SHALLOW_SYMBOL] = PATTERNS("?(__)@(gconv_open|newlocale)"),
	[PASSING_SYMBOL] = PATTERNS(
		"@(__*|_IO_*|_Zn[wa]*|_ZNSt*|str?(n)dup|wcsdup|?(v)asprintf|tsearch|reallocarray)",
		"@(fopen?(64)|fclose|get@(line|delim))"),
	[CLOSING_SYMBOL] = PATTERNS("lttng_ust_safe_fclose_stream*"),
	[THREAD_TABLE_SYMBOL] = PATTERNS("@(?(__GI_)_dl_allocate_tls|allocate_dtv)"),
	[RETAINING_FUNCTION] = PATTERNS(
		"_GLOBAL__sub_I_eh_alloc.cc",
		"std::?(__1::)@(ios_base::@(sync_with_stdio|Init::Init)|locale::@(_S_initialize*|classic))",
		"std::?(__1::)@(locale::@(locale?(<*)|global|_Impl::*|__imp::*)|__use_cache<*|DoIOSInit::DoIOSInit)",
		"std::io::stdio::@(stdin|stdout|stderr|cleanup)",
		"?(<)std::sync::*<std::io::stdio::@(stdin|stdout)::{*",
		"std::thread::current::@(init_current|current_or_unnamed)",
		"std::sys::*@(stack_overflow::|thread_local::destructors::*register)*",
		"std::backtrace_rs::symbolize::gimli::@(resolve|Cache*)",
		"@(MallocExtension::@(Initialize|Register|instance)|TCMallocGuard::TCMallocGuard)"),
	[RUST_START_FUNCTION] = PATTERNS("std::rt::lang_start_internal"),
	[RUST_MAIN_FUNCTION] = PATTERNS("std::*::__rust_begin_short_backtrace*", "std::rt::lang_start::*"),
	[PASSING_MODULE] = PATTERNS("lib@(jemalloc|tcmalloc*|mimalloc*|gfortran|quadmath).so*"),
	[RETAINING_MODULE] = PATTERNS("lib@(gomp|omp|iomp5).so*"),
	[HANDING_SYMBOL] = PATTERNS("@(omp_*alloc|omp_init_*|GOMP_alloc|kmp_*alloc)"),
	[ALLOCATOR_FUNCTION] = PATTERNS(
		"operator new", "operator new[[]]",
		"std::?(__1::|__cxx11::)@(allocator|allocator_traits|__new_allocator)<*",
		"__gnu_cxx::@(new_allocator|malloc_allocator|__alloc_traits)<*",
		"std::__1::__libcpp_@(allocate|operator_new)*",
		"?(<|<* as )alloc::@(alloc|boxed|raw_vec|vec|string|sync|rc|slice|str|fmt|borrow|collections|ffi)::*",
		"?(__rustc::)@(__rust|__rdl|__rg)_@(alloc|alloc_zeroed|realloc)",
		"?(<)std::@(alloc::|sys::*alloc::)*"),
	[INVOKING_FUNCTION] = PATTERNS(
		"std::?(__1::)@(function|move_only_function|reference_wrapper|_Bind*|__bind*|_Mem_fn*)<*>::@(operator[(]|__call)*",
		"std::?(__1::)@(?(__)invoke*|?(__)apply*|?(__do_)visit<*|_Function_handler<*|__function::*)",
		"std::?(__1::)@(thread::@(_Invoker|_State_impl)<*|__thread_@(proxy|execute)*|allocator_traits<*)"),
	[ROS2_FUNCTION] = PATTERNS("rclcpp?(_action|_lifecycle)::*", "*([a-z0-9_])::@(msg|srv|action)::*"),
	[ROS2_MODULE] = PATTERNS("lib@(rcl|rcl_*|rclcpp*|rcutils|rmw*|tracetools*).so*"),
	[ROS2_DISPATCHING_FUNCTION] = PATTERNS(
		"rclcpp::@(Any@(Subscription|Service)Callback<*>::dispatch*|*Timer<*>::execute_callback*)",
		"rclcpp::Executor::execute_*"),
};
/* clang-format on */

bool is_runtime_name(enum runtime_name_kind kind, const char *name)
{
	bool is_symbol = kind < RETAINING_FUNCTION || kind == HANDING_SYMBOL;
	/* Without a version, or the suffix of a compiler's copy. */
	char *bare = xstrndup(name ?: "", strcspn(name ?: "", is_symbol ? "@." : ""));
	bool is_found = false;

	for (const char *const *pattern = patterns[kind]; *pattern && !is_found; pattern++)
		is_found = !fnmatch(*pattern, bare, FNM_EXTMATCH);
	free(bare);
	return is_found;
}
