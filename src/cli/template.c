#include "cli/template.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/hashfn.h"

#define PREFIX "server-"

static bool
is_only_ours(const struct stat *status)
{
	return status->st_uid == geteuid() && (status->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/* NULL if there is none that only we can write. Under sudo, HOME may be another user's. */
static const char *
cache_folder(void)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	struct stat status;

	if (cache == NULL || *cache != '/')
	{
		if (home == NULL || stat(home, &status) != 0 || status.st_uid != geteuid())
			return NULL;
		cache = psprintf("%s/.cache", home);
	}

	const char *folder = psprintf("%s/fairshare", cache);

	mkdir(cache, S_IRWXU);
	mkdir(folder, S_IRWXU);
	if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || !is_only_ours(&status))
		return NULL;
	return folder;
}

static void
describe_file(StringInfo key, const char *path)
{
	struct stat status = {0};

	stat(path, &status);
	appendStringInfo(key, "%s %lld %lld %lld\n", path, (long long) status.st_ino,
					 (long long) status.st_size, (long long) status.st_mtime);
}

/* initdb takes the server's zone from the machine's. */
static const char *
template_name(const char *const *programs, int count)
{
	const char *zone = getenv("TZ");
	StringInfoData key;

	initStringInfo(&key);
	appendStringInfo(&key, "%s %s\n", FAIRSHARE_VERSION, zone ? zone : "-");
	describe_file(&key, "/etc/localtime");
	for (int i = 0; i < count; i++)
		describe_file(&key, programs[i]);

	unsigned long long hash = hash_bytes_extended((unsigned char *) key.data, key.len, 0);

	return psprintf(PREFIX "%016llx.tar", hash);
}

Template
template_open(const char *const *programs, int count)
{
	Template template = {
		.file = -1, .folder = cache_folder(), .name = template_name(programs, count)};
	struct stat status;

	if (template.folder == NULL)
		return template;
	template.file = open(psprintf("%s/%s", template.folder, template.name),
						 O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (template.file >= 0 && fstat(template.file, &status) == 0 && S_ISREG(status.st_mode) &&
		is_only_ours(&status))
		return template;
	if (template.file >= 0)
		close(template.file);

	char *draft = psprintf("%s/" PREFIX "XXXXXX", template.folder);

	template.file = mkostemp(draft, O_CLOEXEC);
	template.is_new = true;
	template.draft = draft;
	return template;
}

/* Those of other releases, and the drafts of runs that were killed. */
static void
remove_others(const Template *template)
{
	DIR *folder = opendir(template->folder);

	if (folder == NULL)
		return;
	for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
		if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0 &&
			strcmp(entry->d_name, template->name) != 0)
			unlinkat(dirfd(folder), entry->d_name, 0);
	closedir(folder);
}

void
template_close(const Template *template, bool is_whole)
{
	if (template->file < 0)
		return;

	const char *path = psprintf("%s/%s", template->folder, template->name);

	if (template->is_new && is_whole && fsync(template->file) == 0 &&
		rename(template->draft, path) == 0)
		remove_others(template);
	else if (template->is_new)
		unlink(template->draft);
	else if (!is_whole)
		unlink(path);
	close(template->file);
}
