#include "input.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options.h"

/* No character takes more bytes in UTF-8 than this many times its own. */
#define CONVERSION_GROWTH 4

static void __attribute__((noreturn)) refuse_file(const char *path)
{
	pg_fatal("cannot read the file \"%s\": %m", path);
}

Input *
input_open(const char *path)
{
	Input *input = pg_malloc0(sizeof(Input));
	bool is_standard = strcmp(path, "-") == 0;
	struct stat status;

	input->name = is_standard ? "standard input" : path;
	input->file = is_standard ? stdin : fopen(path, "r");
	if (input->file == NULL || fstat(fileno(input->file), &status) != 0)
		refuse_file(path);
	if (S_ISREG(status.st_mode))
		input->size = status.st_size;
	if (option_given(OPTION_ENCODING))
	{
		input->converter = iconv_open("UTF-8", option(OPTION_ENCODING));
		if (input->converter == (iconv_t) -1)
			pg_fatal("--encoding is \"%s\", which is not among those of iconv --list",
					 option(OPTION_ENCODING));
		initStringInfo(&input->unconverted);
	}
	return input;
}

void
input_close(Input *input)
{
	if (input->converter)
	{
		iconv_close(input->converter);
		pfree(input->unconverted.data);
	}
	if (fclose(input->file) != 0)
		refuse_file(input->name);
	pg_free(input);
}

static void
read_bytes(Input *input, StringInfo bytes)
{
	enlargeStringInfo(bytes, PIECE_BYTES);

	size_t count = fread(bytes->data + bytes->len, 1, PIECE_BYTES, input->file);

	if (ferror(input->file))
		refuse_file(input->name);
	bytes->len += (int) count;
	bytes->data[bytes->len] = '\0';
	input->taken += (int64) count;
	input->ended = count < PIECE_BYTES;
}

/* A character that is not whole yet waits for the next piece. */
static void
convert(Input *input, StringInfo piece)
{
	StringInfo bytes = &input->unconverted;
	size_t left = bytes->len, room = left * CONVERSION_GROWTH;

	enlargeStringInfo(piece, (int) room);

	char *from = bytes->data, *start = piece->data + piece->len, *to = start;
	bool valid = iconv(input->converter, &from, &left, &to, &room) != (size_t) -1 ||
				 (errno != EILSEQ && !input->ended);

	for (const char *next = start; next < to; next++)
		input->lines_converted += *next == '\n';
	if (!valid)
		pg_fatal("%s, line " INT64_FORMAT ": the bytes are not %s, as --encoding says", input->name,
				 input->lines_converted + 1, option(OPTION_ENCODING));
	piece->len += (int) (to - start);
	piece->data[piece->len] = '\0';
	memmove(bytes->data, from, left);
	bytes->len = (int) left;
}

void
input_read(Input *input, StringInfo piece)
{
	read_bytes(input, input->converter ? &input->unconverted : piece);
	if (input->converter)
		convert(input, piece);
}

static int
is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static bool
is_shares_file(const struct stat *status)
{
	struct stat shares;

	return option_given(OPTION_SHARES) && stat(option(OPTION_SHARES), &shares) == 0 &&
		   shares.st_dev == status->st_dev && shares.st_ino == status->st_ino;
}

static void
add_folder(SimpleStringList *paths, const char *folder)
{
	struct dirent **entries;
	const SimpleStringListCell *last = paths->tail;
	int count = scandir(folder, &entries, is_visible, alphasort);

	if (count < 0)
		pg_fatal("cannot read the folder \"%s\": %m", folder);
	for (int i = 0; i < count; i++)
	{
		char *path = psprintf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
							  entries[i]->d_name);
		struct stat status;

		if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && access(path, R_OK) != 0))
			refuse_file(path);
		if (!S_ISREG(status.st_mode))
			pg_log_warning("\"%s\" is no plain file, and is left out", path);
		else if (!is_shares_file(&status))
			simple_string_list_append(paths, path);
		pfree(path);
		free(entries[i]);
	}
	free(entries);
	if (paths->tail == last)
		pg_fatal("the folder \"%s\" has no files", folder);
}

SimpleStringList
job_paths(void)
{
	SimpleStringList paths = {0};

	for (const SimpleStringListCell *file = job_files.head; file; file = file->next)
	{
		struct stat status = {0};

		if (strcmp(file->val, "-") != 0 &&
			(stat(file->val, &status) != 0 || access(file->val, R_OK) != 0))
			refuse_file(file->val);
		if (S_ISDIR(status.st_mode))
			add_folder(&paths, file->val);
		else
			simple_string_list_append(&paths, file->val);
	}
	return paths;
}
