/* SPDX-License-Identifier: MIT */
/* The namer that reads ELF and DWARF with libdw. It opens a module when first asked about it. */
#ifndef TOOL_SYMBOL_SYMBOLIZER_H
#define TOOL_SYMBOL_SYMBOLIZER_H

#include "tool/base/util/vector.h"
#include "tool/model/module.h"

struct symbol_search {
	char *sysroot;		    /* absolute, or NULL */
	VECTOR(char *) directories; /* absolute; they hold copies of modules, and debug files */
	VECTOR(char *) files;	    /* absolute; such copies and debug files, under any name */
	/* Called when a download is slow; or NULL. */
	void (*note_wait)(const struct module *module);
};

void symbol_search_deinit(struct symbol_search *search);

/* The search must outlive the namer. */
struct namer *symbolizer_create(const struct symbol_search *search);
void symbolizer_destroy(struct namer *namer);

#endif
