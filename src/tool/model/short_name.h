/* SPDX-License-Identifier: MIT */
/* Shorter spellings of C++ and Rust names. */
#ifndef TOOL_MODEL_SHORT_NAME_H
#define TOOL_MODEL_SHORT_NAME_H

/* The name with each list of template arguments replaced, brackets and all. The caller frees it. */
char *name_without_templates(const char *name, const char *replacement);

/* "label" for "label[abi:cxx11]". The caller frees it. */
char *name_without_abi_tags(const char *name);

#endif
