/* Calls FUNCTION, which is in a library. */
void FUNCTION(void);

int main(void)
{
	FUNCTION();
	return 0;
}
