/* Takes 64 bytes of the loader's reserve of static TLS. */
static __thread __attribute__((tls_model("initial-exec"))) char bytes[64];

char *tls_hog(void)
{
	return bytes;
}
