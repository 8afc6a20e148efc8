/* SPDX-License-Identifier: MIT */
/* Loses argv[1] blocks, for the scan of --reachability to find. Half of them hold the other half.
 */
#include <stdlib.h>

int main(int count, char **words)
{
	const long blocks = count > 1 ? atol(words[1]) : 1;
	void **volatile *all = malloc(blocks * sizeof(*all));

	for (long i = 0; i < blocks; i++) {
		all[i] = calloc(3, sizeof(void *));
		all[i][0] = i % 2 ? all[i - 1] : NULL;
	}
	for (long i = 0; i < blocks; i++)
		all[i] = NULL;
	free((void *) all);
	return 0;
}
