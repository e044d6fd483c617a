#include "cli/output/output.h"

#include <unistd.h>

#include "cli/options.h"

#define MAX_LINKS 40

static const char *volatile partial_path; /* of the replacement that is being written */

/* CSV and the like have names as they are, for programs. But a terminal is none. */
static void
write_all(FILE *file, const char *name, const char *content)
{
	if (file && isatty(fileno(file)))
		content = spelled_out(content, "\n");
	if (file == NULL || fputs(content, file) == EOF || fflush(file) != 0)
		pg_fatal("cannot write \"%s\": %m", name);
}

void
output_deliver(const char *content)
{
	if (option_given(OPTION_OUTPUT))
		replace_file(option(OPTION_OUTPUT), content);
	else
		write_all(stdout, "standard output", content);
}

void
output_discard(void)
{
	if (partial_path)
		unlink(partial_path);
}

int
folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int) (slash + 1 - path) : 0;
}

char *
hidden_beside(const char *path)
{
	return psprintf("%.*s.fairshare.XXXXXX", folder_length(path), path);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. NULL for a descriptor. */
static const char *
follow_links(const char *path)
{
	char target[MAXPGPATH];

	for (int links = 0; links < MAX_LINKS; links++)
	{
		ssize_t length = readlink(path, target, sizeof(target));

		if (strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/", 6) == 0)
			return NULL;
		if (length <= 0)
			break;

		int kept = target[0] == '/' ? 0 : folder_length(path);

		path = psprintf("%.*s%.*s", kept, path, (int) length, target);
	}
	return path;
}

static bool
is_standard_output(const struct stat *status)
{
	struct stat own;

	return fstat(STDOUT_FILENO, &own) == 0 && own.st_dev == status->st_dev &&
		   own.st_ino == status->st_ino;
}

static void
write_and_close(FILE *file, const char *name, const char *content)
{
	write_all(file, name, content);
	if (fclose(file) != 0)
		pg_fatal("cannot write \"%s\": %m", name);
}

static mode_t
default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* Only root can give a file away. If the group cannot be kept either, no other gets its rights. */
bool
keep_access(int descriptor, const struct stat *old)
{
	mode_t mode = old->st_mode & 07777;

	if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
		fchown(descriptor, -1, old->st_gid) != 0)
		mode &= ~S_IRWXG;
	return fchmod(descriptor, mode) == 0;
}

void
replace_file(const char *path, const char *content)
{
	const char *target = follow_links(path);
	struct stat status;
	bool exists = stat(path, &status) == 0;

	/* A device, a pipe or a descriptor cannot be replaced. */
	if (target == NULL && exists && is_standard_output(&status))
		return write_all(stdout, path, content);
	if (target == NULL || (exists && !S_ISREG(status.st_mode)))
		return write_and_close(fopen(path, "a"), path, content);

	char *partial = hidden_beside(target);

	signals_hold();

	int descriptor = mkstemp(partial);

	if (descriptor < 0)
		pg_fatal("cannot write in the folder of \"%s\": %m", path);
	partial_path = partial;
	signals_release();

	bool has_access =
		exists ? keep_access(descriptor, &status) : fchmod(descriptor, default_mode()) == 0;

	if (!has_access)
		pg_fatal("cannot write \"%s\": %m", path);
	write_and_close(fdopen(descriptor, "w"), path, content);
	if (rename(partial, target) != 0)
		pg_fatal("cannot replace \"%s\": %m", path);
	partial_path = NULL;
}
