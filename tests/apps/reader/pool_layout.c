/* Prints where things lie in a recording's file, for tests/support/pool.py. */
#include <stdio.h>

#include "protocol/control/packer_protocol.h"
#include "protocol/control/shared_file.h"

#define SHOW(name, value) printf("%s %zu\n", name, (size_t) (value))
#define SHOW_PLACE(type, member) SHOW(#member, offsetof(struct type, member))

int main(void)
{
	SHOW_PLACE(shared_file, slabs);
	SHOW_PLACE(shared_file, state.is_over);
	SHOW_PLACE(shared_file, pool.slabs_used);
	SHOW_PLACE(shared_file, pool.lost_records);
	SHOW_PLACE(pool_slab, words);
	SHOW_PLACE(packer_order, cause);
	SHOW_PLACE(packer_order, cure);
	SHOW("slab_size", sizeof(struct pool_slab));
	SHOW("order_size", sizeof(struct packer_order));
	return 0;
}
