/* What paths.c tells the watch_*.c that it is linked with. */
#ifndef TESTS_PATHS_H
#define TESTS_PATHS_H

extern const char *path_name;
extern int path_round; /* 0 is the first event of its process */

#endif
