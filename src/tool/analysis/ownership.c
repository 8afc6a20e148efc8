#include "tool/analysis/ownership.h"

#include <fnmatch.h>
#include <string.h>

enum {
	IS_KNOWN = 1 << 7
};

enum frame_owner {
	FRAME_UNSEEN,
	FRAME_OF_PROGRAM,
	FRAME_CALLS_RETAINING,
	FRAME_OF_RUNTIME,
	FRAME_RETAINS,
	FRAME_OF_TRACER,
};

/* Functions of libc and libstdc++ that allocate for themselves, and give the caller nothing to
 * free. */
static const char *const retaining_functions[] = {
	"_IO_?(w)@(file_doallocate|doallocbuf|default_doallocate)",
	"?(__)@(setlocale|bindtextdomain|bind_textdomain_codeset|textdomain|*gettext|dcigettext)",
	"?(__)@(tzset|tz_convert|localtime|gmtime|ctime|mktime|timegm|timelocal)?(64)?(_r)",
	"?(__)@(strftime|wcsftime|strptime|strerror|strsignal|perror)?(_l|_r)",
	"?(__)@(get|set)@(pw|gr|sp|host|serv|proto|net)@(nam|uid|gid|ent|by*)?(_r)",
	"?(__)@(getgrouplist|initgroups|getlogin|getlogin_r|getnameinfo|getmntent|ttyname)",
	"?(__)@(setenv|putenv|add_to_environ|openlog|syslog|vsyslog|syslog_chk|backtrace)",
	"?(__)@(cxa_atexit|atexit|on_exit|cxa_at_quick_exit|cxa_thread_atexit*|register_atfork)",
	"?(__)@(pthread_create|thrd_create|pthread_setspecific|tss_set|cxa_get_globals)",
	"?(__)@(dlopen|dlmopen|dlsym|dlvsym|dlerror|register_printf_*)",
	"@(_dl_*|_dlerror_run|_nl_*|_nss_*|__nss_*|__resolv_*|__res_*|__check_pf|__gconv_[flg]*)",
	"_ZNSt@(8ios_base15sync_with_stdio|8ios_base4Init|6locale13_S_initialize|6locale6global)*",
};

/* Reserved names, and the public functions through which those above allocate. */
#define RUNTIME_NAMES \
	"@(__*|_IO_*|_Zn[wa]*|_ZNSt*|str?(n)dup|wcsdup|?(v)asprintf|tsearch|fopen?(64)|get@(line|delim)|reallocarray)"

static bool retains_blocks(const char *symbol)
{
	char *name = xstrndup(symbol ?: "", strcspn(symbol ?: "", "@."));
	bool is_found = false;

	for (size_t i = 0; i < ARRAY_SIZE(retaining_functions) && !is_found; i++)
		is_found = !fnmatch(retaining_functions[i], name, FNM_EXTMATCH);
	free(name);
	return is_found;
}

static bool starts_with(const char *text, const char *prefix)
{
	return text && !strncmp(text, prefix, strlen(prefix));
}

static enum frame_owner classify(struct stack_table *stacks, const struct frame *frame)
{
	enum module_role role = frame->module ? frame->module->role : MODULE_OF_PROGRAM;
	const char *symbol;

	if (role == MODULE_OF_TRACER || role == MODULE_OF_LOADER)
		return role == MODULE_OF_TRACER ? FRAME_OF_TRACER : FRAME_RETAINS;
	symbol = stack_table_symbol(stacks, frame);
	if (role == MODULE_OF_RUNTIME)
		return retains_blocks(symbol) ? FRAME_RETAINS : FRAME_OF_RUNTIME;
	/* LTTng's headers put functions in the program, and libstdc++ may be linked into it. */
	if (starts_with(symbol, "lttng_ust_"))
		return FRAME_OF_TRACER;
	if (starts_with(symbol, "_GLOBAL__sub_I_eh_alloc.cc"))
		return FRAME_RETAINS;
	/* The names form gives no module, so go by the name. */
	if (frame->kind == FRAME_NAME) {
		if (retains_blocks(symbol))
			return FRAME_RETAINS;
		if (!fnmatch(RUNTIME_NAMES, symbol, FNM_EXTMATCH))
			return FRAME_OF_RUNTIME;
	}
	/* One that ends in a jump leaves no frame, and a stripped libc does not name the rest.
	 */
	if (frame->module && frame->kind == FRAME_RETURN &&
	    retains_blocks(
		    stacks->namer->import_called(stacks->namer, frame->module, frame->address)))
		return FRAME_CALLS_RETAINING;
	return FRAME_OF_PROGRAM;
}

static enum frame_owner owner_of_top(struct ownership *ownership, uint32_t stack)
{
	uint32_t frame = call_tree_item(&ownership->stacks->tree, stack);
	uint8_t *owner = annotation_at(&ownership->of_frames, frame);

	if (*owner == FRAME_UNSEEN)
		*owner = classify(ownership->stacks, ownership->stacks->frames.items[frame]);
	return *owner;
}

/* A name gives no module, and an unstripped tracer has functions of any name. */
static bool is_named_under_tracer(struct ownership *ownership, uint32_t stack)
{
	if (stack_table_top(ownership->stacks, stack)->kind != FRAME_NAME)
		return false;
	for (; !is_root(stack); stack = call_tree_caller(&ownership->stacks->tree, stack)) {
		enum frame_kind kind = stack_table_top(ownership->stacks, stack)->kind;

		if (kind == FRAME_SIGNAL)
			break;
		if (kind == FRAME_NAME && owner_of_top(ownership, stack) == FRAME_OF_TRACER)
			return true;
	}
	return false;
}

/* Walks outward through the runtime's frames, up to whoever called the runtime. */
static unsigned find_owner(struct ownership *ownership, uint32_t stack)
{
	unsigned flags = 0;

	for (; !is_root(stack); stack = call_tree_caller(&ownership->stacks->tree, stack)) {
		switch (owner_of_top(ownership, stack)) {
		case FRAME_OF_TRACER:
			return OWNED_BY_TRACER;
		case FRAME_RETAINS:
			flags = KEPT_BY_RUNTIME;
			break;
		case FRAME_OF_RUNTIME:
			break;
		case FRAME_CALLS_RETAINING:
			return KEPT_BY_RUNTIME;
		default:
			return is_named_under_tracer(ownership, stack) ? OWNED_BY_TRACER : flags;
		}
	}
	return flags;
}

unsigned ownership_of(struct ownership *ownership, uint32_t stack)
{
	uint8_t *flags = annotation_at(&ownership->of_stacks, stack);

	if (!*flags)
		*flags = find_owner(ownership, stack) | IS_KNOWN;
	return *flags & ~IS_KNOWN;
}

unsigned ownership_of_callers(const struct ownership *ownership, uint32_t stack)
{
	unsigned flags = 0;

	for (; !is_root(stack); stack = call_tree_caller(&ownership->stacks->tree, stack)) {
		const struct module *module = stack_table_top(ownership->stacks, stack)->module;

		if (module && module->role == MODULE_OF_LOADER)
			flags |= UNDER_LOADER;
		if (module && module->role == MODULE_OF_PROGRAM && strstr(module->name, ".so"))
			flags |= THROUGH_LIBRARY;
	}
	return flags;
}

void ownership_deinit(struct ownership *ownership)
{
	vector_deinit(&ownership->of_stacks);
	vector_deinit(&ownership->of_frames);
}
