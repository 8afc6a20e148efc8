/* Prints where things lie in a recording's file, for tests/support/pool.py. */
#include <stdio.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/control/recording_file.h"

#define SHOW(name, value) printf("%s %zu\n", name, (size_t) (value))
#define SHOW_PLACE(type, member) SHOW(#member, offsetof(struct type, member))

int main(void)
{
	SHOW_PLACE(recording_file, chunks);
	SHOW_PLACE(recording_file, state.is_over);
	SHOW_PLACE(recording_file, pool.chunks_used);
	SHOW_PLACE(recording_file, pool.lost_records);
	SHOW_PLACE(pool_chunk, words);
	SHOW_PLACE(packer_order, cause);
	SHOW_PLACE(packer_order, cure);
	SHOW("chunk_size", sizeof(struct pool_chunk));
	SHOW("order_size", sizeof(struct packer_order));
	return 0;
}
