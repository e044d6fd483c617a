/*
 * The index is the record of what was written. A page alone does not tell: --under makes the same one,
 * which its user may have put beside the others.
 */
#include "cli/output/split.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output/output.h"
#include "cli/query.h"

/* By these we know a page, and the links of an index, as src/page/html.c and split.c write them. */
#define PAGE_START "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
#define PAGE_POLICY "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>"
#define INDEX_LIST "<ul class=\"groups\">\n"
#define INDEX_LINK "<li><a href=\""
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-~"
#define EXTENSION ".html"

/* Enough for the head of a page, and for an index of the most groups. */
#define HEAD_BYTES 1024
#define INDEX_BYTES (256 << 20)

/* The start of one of our pages. NULL for any other file, and for a link. */
static char *
read_page(const char *path, size_t most)
{
	int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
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

	if (strcmp(file + strspn(file, NAME_LETTERS), EXTENSION) != 0 ||
		read_page(path, HEAD_BYTES) == NULL)
		return;
	if (unlink(path) != 0 && errno != ENOENT)
		pg_fatal("cannot remove \"%s\", the page of a group that has gone: %m", path);
}

/* Those that the earlier index lists, and that are not among the new ones. */
static void
remove_old_pages(const char *folder, const PGresult *pages)
{
	const char *index = read_page(psprintf("%s/index" EXTENSION, folder), INDEX_BYTES);
	const char *list = index ? strstr(index, INDEX_LIST) : NULL;

	if (list == NULL)
		return;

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

/* The index is the last row, and so is replaced last: a failure forgets no page. */
void
split_write(const char *folder, const PGresult *pages)
{
	if (mkdir(folder, 0777) != 0 && errno != EEXIST)
		pg_fatal("cannot create the folder \"%s\": %m", folder);
	remove_old_pages(folder, pages);
	for (int row = 0; row < PQntuples(pages); row++)
		replace_file(psprintf("%s/%s", folder, PQgetvalue(pages, row, REPLY_FILE)),
					 PQgetvalue(pages, row, REPLY_CONTENT));
}
