/*
 * A library that calls back. Builds with another NAME (of the same length) and FRAME_BYTES (above
 * 128) have their code at the same offsets, which is what misleads a stale cache.
 */
#include "common.h"

#ifndef NAME
#define NAME plugin_a
#endif
#ifndef FRAME_BYTES
#define FRAME_BYTES 200
#endif

FRAME static void NAME(void (*callback)(void))
{
	char padding[FRAME_BYTES];

	USE(padding);
	callback();
	STAY();
}

FRAME void plugin_call(void (*callback)(void))
{
	NAME(callback);
	STAY();
}
