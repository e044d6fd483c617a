#include "cli/input/input.h"

#include <dirent.h>
#include <search.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/child.h"
#include "cli/input/site.h"
#include "cli/options.h"

/* No character takes more bytes in UTF-8 than this many times its own. */
#define CONVERSION_GROWTH 4

static void __attribute__((noreturn)) refuse_file(const char *path)
{
	pg_fatal("cannot read the file \"%s\": %m", path);
}

static bool
is_same_file(const char *path, const struct stat *status)
{
	struct stat other;

	return path && S_ISREG(status->st_mode) && stat(path, &other) == 0 &&
		   other.st_dev == status->st_dev && other.st_ino == status->st_ino;
}

static void
protect(const char *name, const struct stat *status)
{
	if (is_same_file(option(OPTION_OUTPUT), status) || is_same_file(option(OPTION_STATE), status))
		pg_fatal("\"%s\" is an input, and would be overwritten", name);
}

static void
protect_path(const char *path)
{
	struct stat status;

	if (stat(path, &status) == 0)
		protect(path, &status);
}

static bool
output_is_state(void)
{
	const char *output = option(OPTION_OUTPUT), *state = option(OPTION_STATE);
	struct stat status;

	if (output == NULL || state == NULL)
		return false;
	return stat(state, &status) == 0 ? is_same_file(output, &status) : strcmp(output, state) == 0;
}

void
inputs_protect(void)
{
	if (output_is_state())
		pg_fatal("--output and --state need a file each");
	for (OptionId id = 0; id < OPTIONS; id++)
		if (options[id].value == PATH_VALUE && option_given(id) && id != OPTION_OUTPUT &&
			id != OPTION_STATE)
			protect_path(option(id));
	for (SiteFile file = 0; file < SITE_FILES && option_given(OPTION_SITE); file++)
		protect_path(path_in_folder(option(OPTION_SITE), site_file_name(file)));
}

Input *
input_of_stream(FILE *file, const char *name)
{
	struct stat status = {0};

	/* Text in memory has no descriptor. */
	if (file == NULL || (fileno(file) >= 0 && fstat(fileno(file), &status) != 0))
		refuse_file(name);

	Input *input = pg_malloc0(sizeof(Input));

	input->name = name;
	input->file = file;
	protect(name, &status);
	if (S_ISREG(status.st_mode))
		input->size = status.st_size;
	return input;
}

Input *
input_of_text(const char *text, const char *name)
{
	return input_of_stream(fmemopen(pg_strdup(text), strlen(text), "r"), name);
}

Input *
input_open(const char *path)
{
	Input *input = strcmp(path, "-") == 0 ? input_of_stream(stdin, "standard input")
										  : input_of_stream(fopen(path, "r"), path);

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

	/* Before the last piece is read, so that the error is the cause and not a record cut short. */
	const char *failure = input->ended && input->of_child ? child_wait() : NULL;

	if (failure)
		pg_fatal("%s %s", input->name, failure);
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
	if (input->seal)
	{
		read_bytes(input, &input->seal->waiting);
		seal_remove(input->seal, input->ended, piece);
		return;
	}
	read_bytes(input, input->converter ? &input->unconverted : piece);
	if (input->converter)
		convert(input, piece);
}

StringInfoData
input_take_all(Input *input)
{
	StringInfoData content;

	initStringInfo(&content);
	while (!input->ended)
		input_read(input, &content);
	input_close(input);
	return content;
}

static int
is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static int
compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Patterns overlap, and rows without ids could not show that they came twice. */
static void
add_file(SimpleStringList *paths, const char *path, const struct stat *status)
{
	static void *added;
	const char *identity = psprintf("%llu %llu", (unsigned long long) status->st_dev,
									(unsigned long long) status->st_ino);
	const char **first = tsearch(identity, &added, compare_names);

	if (first == NULL)
		pg_fatal("out of memory");
	if (*first == identity || !S_ISREG(status->st_mode))
		simple_string_list_append(paths, path);
}

/* Whether an option other than --jobs names the file. */
static bool
has_other_use(const struct stat *status)
{
	for (OptionId id = 0; id < OPTIONS; id++)
		if (id != OPTION_JOBS && options[id].value == PATH_VALUE &&
			is_same_file(option(id), status))
			return true;
	return false;
}

char *
path_in_folder(const char *folder, const char *name)
{
	bool has_slash = folder[strlen(folder) - 1] == '/';

	return psprintf("%s%s%s", folder, has_slash ? "" : "/", name);
}

static void
add_folder(SimpleStringList *paths, const char *folder)
{
	struct dirent **entries;
	bool empty = true;
	int count = scandir(folder, &entries, is_visible, alphasort);

	if (count < 0)
		pg_fatal("cannot read the folder \"%s\": %m", folder);
	for (int i = 0; i < count; i++)
	{
		char *path = path_in_folder(folder, entries[i]->d_name);
		struct stat status;

		if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && access(path, R_OK) != 0))
			refuse_file(path);
		if (!S_ISREG(status.st_mode))
			pg_log_warning("\"%s\" is no plain file, and is left out", path);
		else if (!has_other_use(&status))
		{
			add_file(paths, path, &status);
			empty = false;
		}
		pfree(path);
		free(entries[i]);
	}
	free(entries);
	if (empty)
		pg_fatal("the folder \"%s\" has no files", folder);
}

SimpleStringList
job_paths(void)
{
	SimpleStringList paths = {0};

	for (const SimpleStringListCell *file = option_values(OPTION_JOBS); file; file = file->next)
	{
		struct stat status = {0};

		if (strcmp(file->val, "-") != 0 &&
			(stat(file->val, &status) != 0 || access(file->val, R_OK) != 0))
			refuse_file(file->val);
		if (S_ISDIR(status.st_mode))
			add_folder(&paths, file->val);
		else
			add_file(&paths, file->val, &status);
	}
	return paths;
}
