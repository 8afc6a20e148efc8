#include "inproc/ust/tracer_variables.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "inproc/rebind/known_modules.h"
#include "inproc/rebind/rebind.h"
#include "inproc/ust/recording_link.h"

/* Settings, each with its NUL. The first for a name counts; a name alone unsets it. */
static char settings[4 * LINK_TEXT_SIZE];
static size_t settings_size;
/* lttng-ust asks for it once, and reads it whenever it looks for its daemon. */
static char home[LINK_TEXT_SIZE];

static void keep(const char *setting)
{
	size_t size = strlen(setting) + 1;

	if (size <= sizeof(settings) - settings_size) {
		memcpy(settings + settings_size, setting, size);
		settings_size += size;
	}
}

static char *hook_getenv(const char *name)
{
	if (recording_link.is_under_record && !strcmp(name, "LTTNG_HOME"))
		return home;
	for (char *each = settings; each < settings + settings_size; each += strlen(each) + 1) {
		if (setting_value(each, name))
			return each + strlen(name) + 1;
		if (!strcmp(each, name))
			break;
	}
	return NULL;
}

void tracer_variables_follow_link(void)
{
	const char *path = recording_link_path(), *slash = strrchr(path, '/');

	*(char *) mempcpy(home, path, slash ? slash - path : 0) = '\0';
}

static void keep_those_of_recording(void)
{
	tracer_variables_follow_link();
	keep("LTTNG_UST_APP_PATH");
	keep("LTTNG_UST_ALLOW_BLOCKING=1");
	keep("LTTNG_UST_REGISTER_TIMEOUT=30000");
	/* It reads every library's file while a thread is borrowed. Our own events name the
	 * modules. */
	if (recording_link.is_late)
		keep("LTTNG_UST_WITHOUT_BADDR_STATEDUMP=1");
}

void tracer_variables_install(void)
{
	static const struct hook hooks[] = { REPLACEMENT(getenv), { 0 } };

	if (recording_link.is_under_record)
		keep_those_of_recording();
	for (char **entry = environ; entry && *entry; entry++) {
		if (!strncmp(*entry, "LTTNG_", strlen("LTTNG_")) || setting_value(*entry, "HOME"))
			keep(*entry);
	}
	rebind_imports(&known_modules.ust, hooks);
	rebind_imports(&known_modules.ust_common, hooks);
	rebind_imports(&known_modules.ust_tracepoint, hooks);
}
