/* SPDX-License-Identifier: MIT */
/* The interface between encode.c and its AVX2 version of encode_addresses. */
#ifndef COMMON_FORMAT_ENCODE_X86_H
#define COMMON_FORMAT_ENCODE_X86_H

#include "common/format/encode.h"

typedef char *address_encoder(char *out, const uintptr_t *addresses, size_t count);

address_encoder encode_addresses_portably;

/* Returns the AVX2 encoder, or NULL if this processor lacks AVX2 or LZCNT. */
address_encoder *x86_address_encoder(void);

#endif
