#include "spool.h"

#include <unistd.h>

static const char *
temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

static void __attribute__((noreturn)) refuse(const char *action)
{
	pg_log_error("cannot %s a temporary file in \"%s\": %m", action, temporary_folder());
	pg_log_error_hint("Name another folder in TMPDIR.");
	exit(EXIT_TROUBLE);
}

static FILE *
create(void)
{
	char *path = psprintf("%s/fairshare.XXXXXX", temporary_folder());

	signals_hold();

	int descriptor = mkstemp(path);
	FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;

	if (file == NULL)
		refuse("create");
	signals_release();
	pfree(path);
	return file;
}

void
spool_append(Spool *spool, const char *bytes, int length)
{
	if (spool->file == NULL)
		spool->file = create();
	if (fwrite(bytes, 1, length, spool->file) != (size_t) length || fflush(spool->file) != 0)
		refuse("write");
	spool->size += length;
}

void
spool_read(const Spool *spool, int64 offset, int64 length, StringInfo out)
{
	if (length == 0)
		return;
	enlargeStringInfo(out, (int) Min(length, PG_INT32_MAX));
	if (pread(fileno(spool->file), out->data + out->len, length, offset) != length)
		refuse("read");
	out->len += (int) length;
}

void
spool_clear(Spool *spool)
{
	if (spool->file && fclose(spool->file) != 0)
		refuse("close");
	*spool = (Spool){0};
}
