/*
 * Gives lttng-ust its own copy of the environment. It keeps what getenv returns and reads it again
 * after a fork, by when a server has written its title there.
 */
#ifndef INPROC_UST_TRACER_VARIABLES_H
#define INPROC_UST_TRACER_VARIABLES_H

/* Call it before lttng-ust starts. */
void tracer_variables_install(void);

/* Makes its home that of the recording which the process has now. */
void tracer_variables_follow_link(void);

#endif
