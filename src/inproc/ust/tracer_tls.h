/*
 * Takes the loader out of lttng-ust's access to its thread-local variables. After a dlopen, the
 * loader's function calls realloc and free, and an event for those would enter it a second time, in
 * the middle of its work. This way is also quicker.
 */
#ifndef INPROC_UST_TRACER_TLS_H
#define INPROC_UST_TRACER_TLS_H

/* What __tls_get_addr takes. */
struct tls_index {
	unsigned long module, offset;
};

/* Only for libraries that were loaded with the program, whose variables have a fixed place. */
void tracer_tls_install(void);

#endif
