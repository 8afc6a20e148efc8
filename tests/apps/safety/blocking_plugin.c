/* Stays inside dlopen for as long as loader_lock.c wishes. */
void wait_with_the_lock(void);

__attribute__((constructor)) static void block(void)
{
	wait_with_the_lock();
}
