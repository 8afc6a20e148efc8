/* SPDX-License-Identifier: MIT */
/* Shorter spellings of C++ and Rust names. */
#ifndef TOOL_MODEL_SHORT_NAME_H
#define TOOL_MODEL_SHORT_NAME_H

/*
 * Returns the name with each list of template arguments, including its angle brackets, replaced.
 * The caller frees the result.
 */
char *name_without_templates(const char *name, const char *replacement);

/* Turns "label[abi:cxx11]" into "label". The caller frees the result. */
char *name_without_abi_tags(const char *name);

#endif
