/* SPDX-License-Identifier: MIT */
/* Demangles C++, Rust and Fortran symbols. */
#ifndef TOOL_SYMBOL_DEMANGLE_H
#define TOOL_SYMBOL_DEMANGLE_H

#include <stdbool.h>

/*
 * "Parser::parse", or with the signature "Parser::parse(char const*)". Suffixes that compilers give
 * to copies of a function (".constprop.0", ".cold") are dropped. A name that is not mangled comes
 * back as it is. The caller frees the result.
 */
char *demangle(const char *symbol, bool with_signature);

/* Whether the symbol looks mangled, in any of those languages. */
bool is_mangled(const char *symbol);

#endif
