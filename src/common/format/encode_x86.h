/* SPDX-License-Identifier: MIT */
/* Private to the encoder. */
#ifndef COMMON_FORMAT_ENCODE_X86_H
#define COMMON_FORMAT_ENCODE_X86_H

#include "common/format/encode.h"

typedef char *address_encoder(char *out, const uintptr_t *addresses, size_t count);

address_encoder encode_addresses_portably;

/* NULL if this processor lacks AVX2. */
address_encoder *x86_address_encoder(void);

#endif
