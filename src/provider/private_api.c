/* SPDX-License-Identifier: MIT */
#include "provider/private_api.h"

#include "provider/module_events.h"
#include "provider/thread_state.h"
#include "stack/modules/module_path.h"

void (*provider_event_watcher)(void), (*provider_write_watcher)(void);

static void watch_events(void (*on_begin)(void), void (*on_write)(void))
{
	store_release(&provider_write_watcher, on_write);
	store_release(&provider_event_watcher, on_begin);
}

static void use_pages(const struct page_source *source)
{
	store_release(&page_source, source);
}

static void watch_code(void (*watcher)(void))
{
	store_release(&code_change_watcher, watcher);
}

static void prepare_thread(void)
{
	struct hold hold;
	struct workspace *workspace = workspace_acquire(&hold);

	if (!workspace)
		return;
	scratch_get(&workspace->pending.texts[0].memory, false, TEXT_SMALL_SIZE);
	scratch_get(&workspace->path_buffer, false, MODULE_PATH_SIZE);
	id_maker_map_memory(&workspace->ids);
	workspace_release(workspace);
}

EXPORT const struct provider_services PROVIDER_SERVICES = {
	.announce = module_events_announce,
	.begin_late = module_events_begin_late,
	.announce_stranded = module_events_announce_stranded,
	.end = module_events_end,
	.forked = threads_after_fork_in_child,
	.visit_memory = threads_visit_memory,
	.watch_events = watch_events,
	.use_pages = use_pages,
	.watch_code = watch_code,
	.prepare_thread = prepare_thread,
};
