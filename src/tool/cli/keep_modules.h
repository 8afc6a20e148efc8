#ifndef TOOL_CLI_KEEP_MODULES_H
#define TOOL_CLI_KEEP_MODULES_H

/* Adds a trace's modules to the cache of tool/symbol/module_cache.h. */
void keep_modules_of(const char *trace);

#endif
