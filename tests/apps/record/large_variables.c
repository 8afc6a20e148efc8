/* Preloaded, it puts these beside each thread's descriptor, in the thread's stack. */
__thread char large_variables[2 << 20];
