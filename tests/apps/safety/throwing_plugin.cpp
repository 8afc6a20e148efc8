// As provider/plugin.c, but calls back from a destructor while an exception passes.
#include "provider/common.h"

struct Caller {
	void (*callback)();

	~Caller()
	{
		callback();
		STAY();
	}
};

FRAME static void throw_past(void (*callback)())
{
	[[maybe_unused]] Caller caller{ callback };

	throw 1;
}

extern "C" FRAME void plugin_call(void (*callback)())
{
	try {
		throw_past(callback);
	} catch (int) {
		return;
	}
}
