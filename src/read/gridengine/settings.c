/* What qconf -sc prints of the site's resources, and qconf -sp of its parallel environments. */
#include "read/gridengine/gridengine.h"

static bool
read_kind(Span word, ConsumableKind *kind)
{
	static const char *const words[][2] = {[NOT_CONSUMED] = {"NO", "n"},
										   [PER_SLOT] = {"YES", "y"},
										   [PER_JOB] = {"JOB", "j"},
										   [PER_HOST] = {"HOST", "h"}};

	for (*kind = 0; *kind < lengthof(words); (*kind)++)
		if (span_is(word, words[*kind][0]) || span_is(word, words[*kind][1]))
			return true;
	return false;
}

static bool
counts_gpus(Span name, Span type)
{
	Span upper = span_of(span_upper(name));

	return (span_is(type, "INT") || span_is(type, "RSMAP") || span_is(type, "DOUBLE")) &&
		   span_contains(upper, "GPU") && !span_contains(upper, "MEM") &&
		   !span_contains(upper, "RAM");
}

/* `line` is what follows its name. */
static void
read_complex(GridSettings *settings, Span name, Span line)
{
	enum
	{
		SHORTCUT,
		TYPE,
		RELATION,
		REQUESTABLE,
		CONSUMABLE,
		DEFAULT,
		WORDS
	};
	Span words[WORDS];
	Complex complex;

	for (size_t i = 0; i < lengthof(words); i++)
		words[i] = take_word(&line);
	if (!read_kind(words[CONSUMABLE], &complex.kind) || words[DEFAULT].length == 0)
		return;

	bool has_default = is_digit(words[DEFAULT].data[0]) && !span_is(words[DEFAULT], "0") &&
					   !span_is(words[DEFAULT], "0.000000");

	complex.preset = complex.kind != NOT_CONSUMED && has_default ? words[DEFAULT] : (Span){0};

	NameEntry *entry = name_table_enter(&settings->complexes, name);

	*(Complex *) name_payload(&settings->complexes, entry) = complex;
	if (complex.kind != NOT_CONSUMED && counts_gpus(name, words[TYPE]))
		*vector_push(settings->gpu_names) = entry->name;
}

GridSettings
gridengine_read_settings(Span text)
{
	static const char *const usual_gpu_names[] = {"gpu", "gpus", "ngpus", "gpu_card"};
	GridSettings settings = {0};
	Lines lines = {text};
	Span environment = {0};

	name_table_init(&settings.complexes, sizeof(Complex));
	name_table_init(&settings.rules, sizeof(Span));
	for (size_t i = 0; i < lengthof(usual_gpu_names); i++)
		*vector_push(settings.gpu_names) = usual_gpu_names[i];
	for (Span line; text.length > 0 && lines_next_filled(&lines, &line);)
	{
		Span name = take_word(&line);

		if (span_is(name, "pe_name"))
			environment = take_word(&line);
		else if (span_is(name, "allocation_rule") && environment.length > 0)
			*(Span *) name_payload(
				&settings.rules, name_table_enter(&settings.rules, environment)) = take_word(&line);
		else if (name.length > 0 && name.data[0] != '#')
			read_complex(&settings, name, line);
	}
	*vector_push(settings.gpu_names) = NULL;
	if (text.data && settings.complexes.entries.count + settings.rules.entries.count == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the scheduler's configuration is not what qconf -sc or qconf -sp prints"));
	return settings;
}
