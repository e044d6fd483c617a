/*
 * The index is the record of what was written. A page alone does not tell: --under makes the same one,
 * which its user may have put beside the others.
 */
#include "cli/output/split.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/output/output.h"
#include "cli/query.h"

/* By these we know a page, and the links of an index, as src/page/html.c and split.c write them. */
#define PAGE_START "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
#define PAGE_POLICY "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>"
#define PAGE_ANSWER "<meta name=\"generator\" content=\"fairshare "
#define INDEX_LIST "<ul class=\"groups\""
#define INDEX_LINK "<li><a href=\""
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-~"
#define EXTENSION ".html"
#define INDEX "index" EXTENSION

/* Those that had --split in 0.2.0, whose pages name no answer. */
#define UNNAMED_ANSWERS (REPORT | HISTORY | WAITS | BUDGET)

/* Enough for the head of a page, and for an index of the most groups. */
#define HEAD_BYTES 1024
#define INDEX_BYTES (256 << 20)

/* The start of one of our pages. NULL for any other file. */
static char *
read_page(const char *path, size_t most)
{
	int descriptor = open(path, O_RDONLY | O_NONBLOCK);
	struct stat status;

	if (descriptor < 0)
		return NULL;

	size_t size = 0;

	if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
		size = Min((size_t) status.st_size, most);

	char *text = pg_malloc0(size + 1);
	bool is_ours = read(descriptor, text, size) > 0 &&
				   strncmp(text, PAGE_START, strlen(PAGE_START)) == 0 && strstr(text, PAGE_POLICY);

	close(descriptor);
	if (is_ours)
		return text;
	pg_free(text);
	return NULL;
}

static bool
is_of_this_answer(const char *page)
{
	const char *answer = page + strlen(PAGE_START);

	if (strncmp(answer, PAGE_ANSWER, strlen(PAGE_ANSWER)) != 0)
		return (command->id & UNNAMED_ANSWERS) != 0;
	answer += strlen(PAGE_ANSWER);
	return strcspn(answer, "\"") == strlen(command->name) &&
		   strncmp(answer, command->name, strlen(command->name)) == 0;
}

static void __attribute__((noreturn)) refuse_file(const char *path, const char *reason)
{
	pg_log_error("\"%s\" %s, so nothing was written", path, reason);
	pg_log_error_hint("Give this --split a folder of its own, or remove that file.");
	exit(EXIT_TROUBLE);
}

/* An empty file has nothing to lose. */
static void
check_replaceable(const char *folder, const char *file)
{
	const char *path = psprintf("%s/%s", folder, file);
	bool is_index = strcmp(file, INDEX) == 0;
	struct stat status;

	if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
		return;
	if (access(path, R_OK) != 0)
		refuse_file(path, "cannot be read");

	char *page = read_page(path, is_index ? INDEX_BYTES : HEAD_BYTES);

	if (page == NULL || (is_index && strstr(page, INDEX_LIST) == NULL))
		refuse_file(path, "was not made by --split");
	if (!is_of_this_answer(page))
		refuse_file(path, psprintf("is the page of another subcommand than %s", command->name));
	pg_free(page);
}

static int
compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
}

static const char **
sorted_files(const PGresult *pages)
{
	const char **files = pg_malloc(PQntuples(pages) * sizeof(char *));

	for (int row = 0; row < PQntuples(pages); row++)
		files[row] = PQgetvalue(pages, row, REPLY_FILE);
	qsort(files, PQntuples(pages), sizeof(char *), compare_names);
	return files;
}

static void
remove_page(const char *folder, const char *file)
{
	const char *path = psprintf("%s/%s", folder, file);
	struct stat status;

	if (strcmp(file + strspn(file, NAME_LETTERS), EXTENSION) != 0 || lstat(path, &status) != 0 ||
		!S_ISREG(status.st_mode))
		return;

	const char *page = read_page(path, HEAD_BYTES);

	if (page == NULL || !is_of_this_answer(page))
		return;
	if (unlink(path) != 0 && errno != ENOENT)
		pg_fatal("cannot remove \"%s\", the page of a group that has gone: %m", path);
}

/* Those that the earlier index lists, and that are not among the new ones. */
static void
remove_old_pages(const char *folder, const char *list, const PGresult *pages)
{
	const char **written = sorted_files(pages);

	for (const char *link = strstr(list, INDEX_LINK); link; link = strstr(link, INDEX_LINK))
	{
		link += strlen(INDEX_LINK);

		char *file = pnstrdup(link, strcspn(link, "\""));

		if (!bsearch(&file, written, PQntuples(pages), sizeof(char *), compare_names))
			remove_page(folder, file);
		pfree(file);
	}
	pg_free(written);
}

/* The line that opens a list names the branch of --under. In 0.2.0 it did not, nor did the page name its answer. */
static bool
lists_other_branch(const char *old_index, const char *new_index)
{
	const char *old_list = strstr(old_index, INDEX_LIST), *new_list = strstr(new_index, INDEX_LIST);

	return option_given(OPTION_UNDER) && strstr(old_index, PAGE_ANSWER) &&
		   strncmp(old_list, new_list, strcspn(new_list, "\n")) != 0;
}

/* The index is the last row, and so is replaced last: a failure forgets no page. */
void
split_write(const char *folder, const PGresult *pages)
{
	if (mkdir(folder, 0777) != 0 && errno != EEXIST)
		pg_fatal("cannot create the folder \"%s\": %m", folder);
	for (int row = 0; row < PQntuples(pages); row++)
		check_replaceable(folder, PQgetvalue(pages, row, REPLY_FILE));

	const char *index = read_page(psprintf("%s/" INDEX, folder), INDEX_BYTES);
	const char *list = index ? strstr(index, INDEX_LIST) : NULL;
	int count = PQntuples(pages);

	if (list && lists_other_branch(index, PQgetvalue(pages, count - 1, REPLY_CONTENT)))
		count--;
	else if (list)
		remove_old_pages(folder, list, pages);
	for (int row = 0; row < count; row++)
		replace_file(psprintf("%s/%s", folder, PQgetvalue(pages, row, REPLY_FILE)),
					 PQgetvalue(pages, row, REPLY_CONTENT));
}
