/*
 * Keeps lttng-ust's descriptors and the program's apart. They move out of the way of a shell's
 * "exec 3>file", and each is known by its inode too, since the program can close it behind our back
 * and get the same number for a file of its own.
 */
#ifndef INPROC_UST_TRACER_DESCRIPTORS_H
#define INPROC_UST_TRACER_DESCRIPTORS_H

#include <stdbool.h>

/* Call it before lttng-ust starts. */
void tracer_descriptors_install(void);

bool is_tracer_descriptor(int descriptor);

/* The lowest from this one on, or -1. Makes no system call unless there is a candidate. */
int tracer_descriptor_from(unsigned first);

/* Whether the program has taken the number of one of lttng-ust's. */
bool tracer_descriptor_is_lost(int descriptor);

/* Closes all but the sockets. Buffers that are mapped and have a read timer need none. */
void tracer_descriptors_close_files(void);
void tracer_descriptors_close_all(void);

/* For while lttng-ust leaves a session: it closes those numbers again, which may be the program's.
 */
void tracer_descriptors_distrust(bool distrusts);

#endif
