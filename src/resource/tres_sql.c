/* slurm_tres: the lists of slurmdbd's own tables, which have ids for names. */
#include "resource/resource_sql.h"

#include "utils/jsonb.h"

/* The ids that are the same on every cluster. */
static const char *const fixed_names[] = {NULL,		 "cpu",		"mem",	"energy", "node",
										  "billing", "fs/disk", "vmem", "pages"};

/* Slurm's NO_VAL64, INFINITE64 and NO_CONSUME_VAL64; the second with a sign; the first two in 32 bits. */
static bool
is_no_value(Span amount)
{
	static const char *const numbers[] = {"18446744073709551614", "18446744073709551615",
										  "18446744073709551613", "-1",
										  "4294967294",			  "4294967295"};

	for (size_t i = 0; i < lengthof(numbers); i++)
		if (span_is(amount, numbers[i]))
			return true;
	return false;
}

static Span
fixed_name(Span id)
{
	int64 number;

	if (!span_to_integer(id, &number) || number < 1 || number >= (int64) lengthof(fixed_names))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("slurm_tres has no name for the id %.*s", SPAN_FORMAT(id)),
				errhint("Give it the type and name of each id in slurmdbd's tres_table, as in "
						"{\"1001\": \"gres/gpu\"}."));
	return span_of(fixed_names[number]);
}

/* Nothing for an id whose name is null. A type and an empty name may have been joined by a slash. */
static Span
name_of_id(Jsonb *names, Span id)
{
	JsonbValue name;

	if (getKeyJsonValueFromContainer(&names->root, id.data, id.length, &name) == NULL)
		return fixed_name(id);
	if (name.type == jbvNull)
		return (Span){0};
	if (name.type != jbvString || name.val.string.len == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the name of the id %.*s is empty or no string", SPAN_FORMAT(id)));

	Span text = {name.val.string.val, name.val.string.len};

	if (text.data[text.length - 1] == '/')
		text.length--;
	return text;
}

static void
read_item(ResourceReader *reader, Jsonb *names, Span item)
{
	Span amount = item, name = span_trim(span_split(&amount, '='));

	if (amount.data == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid list for slurm_tres: %s is not id=count", quoted(item)));
	amount = span_trim(amount);
	if (is_no_value(amount))
		return;

	/* A stored value prints an id in brackets, and may have names too. */
	Span id = span_of(resource_canonical_name(name));

	if (resource_is_id(id))
		name = name_of_id(names, id);
	if (name.data)
		resource_read_part(reader, name, amount);
}

/* A list may begin with a comma. An empty one tells nothing, as of a job that has not started. */
PG_FUNCTION_INFO_V1(slurm_tres);
Datum
slurm_tres(PG_FUNCTION_ARGS)
{
	Jsonb *names = PG_GETARG_JSONB_P(1);
	ResourceReader reader = {.type = &resources_type};
	bool is_told = false;

	if (!JB_ROOT_IS_OBJECT(names))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the names of slurm_tres must be an object, such as {\"1001\": \"gres/gpu\"}"));
	for (Span rest = argument_span(fcinfo, 0); rest.length > 0;)
	{
		Span item = span_trim(span_split(&rest, ','));

		CHECK_FOR_INTERRUPTS();
		is_told |= item.length > 0;
		if (item.length > 0)
			read_item(&reader, names, item);
	}
	if (!is_told)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(resources_pack(resource_read_finish(&reader), &resources_type));
}
