#include "cli/output/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output/output.h"

static const char *name;			 /* as it was typed */
static const char *target;			 /* with its links resolved */
static const char *volatile partial; /* the hidden folder, until it has that name */

static void __attribute__((noreturn)) refuse_target(const char *reason)
{
	pg_log_error("\"%s\" is left as it is: %s", name, reason);
	pg_log_error_hint("Name a new folder, an empty one, or one that fairshare snapshot wrote.");
	exit(EXIT_TROUBLE);
}

static bool
is_ours(DIR *folder, const char *entry)
{
	struct stat status;

	for (SiteFile file = 0; file < SITE_FILES; file++)
		if (strcmp(entry, site_file_name(file)) == 0)
			return fstatat(dirfd(folder), entry, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
				   S_ISREG(status.st_mode);
	return false;
}

/* Returns whether a snapshot is there. Somebody's own sacct.psv and sshare.psv are none. */
static bool
check_target(void)
{
	DIR *folder = opendir(target);
	int count = 0;

	if (folder == NULL && errno == ENOENT)
		return false;
	if (folder == NULL)
		refuse_target(strerror(errno));
	for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
	{
		if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
			continue;
		if (!is_ours(folder, entry->d_name))
			refuse_target(psprintf("it has \"%s\", which is no part of a snapshot", entry->d_name));
		count++;
	}
	if (count > 0 && !is_ours(folder, site_file_name(SITE_WINDOW)))
		refuse_target("it has files, but fairshare snapshot did not write them");
	closedir(folder);
	return count > 0;
}

/* Only its owner can enter it. */
static char *
make_hidden_folder(void)
{
	char *path = hidden_beside(target);

	if (mkdtemp(path) == NULL)
		pg_fatal("cannot write in the folder above \"%s\": %m", name);
	return path;
}

/* A link stays, and leads to the new snapshot. */
void
folder_begin(const char *path)
{
	char *resolved = realpath(path, NULL), here[MAXPGPATH];

	name = path;
	if (resolved == NULL)
	{
		resolved = pg_strdup(path);
		for (size_t end = strlen(resolved); end > 1 && resolved[end - 1] == '/'; end--)
			resolved[end - 1] = '\0';
	}
	target = resolved;
	check_target();
	if (getcwd(here, sizeof(here)) && strcmp(here, target) == 0)
		refuse_target("it is the working folder, which cannot be replaced");
	signals_hold();
	partial = make_hidden_folder();
	signals_release();
}

static void __attribute__((noreturn)) refuse_write(SiteFile file)
{
	pg_fatal("cannot write %s in \"%s\": %m", site_file_name(file), name);
}

void
folder_add(SiteFile file, Input *input)
{
	FILE *copy = fopen(psprintf("%s/%s", partial, site_file_name(file)), "w");
	StringInfoData piece;

	if (copy == NULL)
		refuse_write(file);
	initStringInfo(&piece);
	while (!input->ended)
	{
		resetStringInfo(&piece);
		input_read(input, &piece);
		if (fwrite(piece.data, 1, piece.len, copy) != (size_t) piece.len)
			refuse_write(file);
	}
	if (fflush(copy) != 0 || fsync(fileno(copy)) != 0 || fclose(copy) != 0)
		refuse_write(file);
	pfree(piece.data);
	input_close(input);
}

/* It removes no file but a snapshot's. */
static bool
remove_snapshot(const char *path)
{
	int folder = open(path, O_RDONLY | O_DIRECTORY);

	if (folder < 0)
		return false;
	for (SiteFile file = 0; file < SITE_FILES; file++)
		unlinkat(folder, site_file_name(file), 0);
	close(folder);
	return rmdir(path) == 0;
}

/* Whoever could read the folder can read the new one. */
static void
keep_folder_access(void)
{
	struct stat status;

	if (stat(target, &status) != 0)
		return;

	int folder = open(partial, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);

	if (folder < 0 || !keep_access(folder, &status))
		pg_fatal("cannot write \"%s\": %m", name);
	close(folder);
}

/* A rename replaces only an empty folder, and network file systems cannot exchange two. */
static const char *
move_aside(void)
{
	const char *aside = make_hidden_folder();

	if (rename(target, aside) != 0)
	{
		pg_log_error("cannot replace \"%s\": %m", name);
		rmdir(aside);
		exit(EXIT_TROUBLE);
	}
	return aside;
}

/* Signals wait from here to the command's end, since it is too late to fail. */
bool
folder_deliver(void)
{
	bool replaces = check_target();

	keep_folder_access();
	signals_hold();

	const char *aside = replaces ? move_aside() : NULL;

	if (rename(partial, target) != 0)
	{
		pg_log_error("cannot write \"%s\": %m", name);
		if (aside && rename(aside, target) != 0)
			pg_log_error_detail("The last snapshot is now \"%s\".", aside);
		exit(EXIT_TROUBLE);
	}
	partial = NULL;
	if (aside && !remove_snapshot(aside))
		pg_log_warning("cannot remove the last snapshot, which is now \"%s\": %m", aside);
	return replaces;
}

void
folder_discard(void)
{
	if (partial)
		remove_snapshot(partial);
}
