/* Uses libsqlite3.so.0, which newer releases of Debian link into the sqlite3 command. */
#include <stddef.h>

int sqlite3_open(const char *path, void **database);
int sqlite3_exec(void *database, const char *query, void *callback, void *data, char **error);

int main(void)
{
	void *database;

	return sqlite3_open(":memory:", &database) ||
	       sqlite3_exec(database, "select 1", NULL, NULL, NULL);
}
