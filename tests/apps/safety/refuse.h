#ifndef TESTS_REFUSE_H
#define TESTS_REFUSE_H

/*
 * Makes the system calls that $REFUSE names fail with the errno $REFUSE_WITH, in this thread and
 * those it starts. Does nothing if they are not set.
 */
void refuse_system_calls(void);

#endif
