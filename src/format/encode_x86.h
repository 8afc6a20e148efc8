/* Private to the encoder. */
#ifndef FORMAT_ENCODE_X86_H
#define FORMAT_ENCODE_X86_H

#include "format/encode.h"

typedef char *address_encoder(char *out, const uintptr_t *addresses, size_t count);

address_encoder encode_addresses_portably;

/* NULL if this processor lacks the method. */
address_encoder *x86_address_encoder(enum encode_method method);

#endif
