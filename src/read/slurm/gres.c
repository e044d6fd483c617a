#include "read/slurm/gres.h"

#include "common/int.h"
#include "read/table.h"

/* Far more than a job asks for, and less than a value of resources holds. */
#define MOST_PLAIN_ITEMS 16
#define LONGEST_PLAIN_WORD 48
#define LARGEST_PLAIN_COUNT 1e12

int64
count_ranges(Span list)
{
	int64 count = 0;

	while (list.data)
	{
		Span range = span_split(&list, ','), digits = span_split(&range, '-');
		int64 first, last;

		if (!span_to_integer(digits, &first) ||
			!span_to_integer(range.data ? range : digits, &last) || last < first ||
			last > PG_INT32_MAX)
			return -1;
		count += last - first + 1;
	}
	return count;
}

/* Digits, and perhaps K, M, G, T or P. A type such as 3g.20gb or 2080ti begins with digits too. */
static bool
is_count(Span text)
{
	return span_take_digits(&text).length > 0 &&
		   (text.length == 0 || (text.length == 1 && resource_multiple(text) > 0));
}

/* In the resource's units. Without a count, what stands in parentheses may tell it. */
static int64
read_count(Span item, Span count, Span remark, int64 unit)
{
	int64 number = 1;

	if (count.length == 0 && span_skip(&remark, "CNT:"))
		count = span_split(&remark, ')');
	else if (count.length == 0 && span_skip(&remark, "IDX:"))
		number = count_ranges(span_split(&remark, ')'));
	number = Max(number, 0);

	if ((count.length > 0 &&
		 (!is_count(count) || !span_to_integer(span_take_digits(&count), &number))) ||
		pg_mul_s64_overflow(number, count.length > 0 ? resource_multiple(count) : 1, &number) ||
		pg_mul_s64_overflow(number, unit, &number))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the count in %s is out of range", quoted(item)));
	return number;
}

/* What a list is added to, and how often. */
typedef struct GresSum
{
	Resources *value;
	MemoryContext context; /* the value's */
	int64 times;
} GresSum;

static void
add_amount(const GresSum *sum, const char *name, Span item, Span count, Span remark)
{
	const char *canonical = resource_canonical_name(span_of(name));

	/* A reader checks the name, as it does for any other value. */
	resource_read_part(&(ResourceReader){.type = &resources_type}, span_of(name), span_of("0"));

	int64 amount = read_count(item, count, remark, resource_is_size(canonical) ? 1 : MILLI);
	MemoryContext scratch = MemoryContextSwitchTo(sum->context);
	int64 *total = resources_place(sum->value, canonical);

	MemoryContextSwitchTo(scratch);
	if (pg_mul_s64_overflow(amount, sum->times, &amount) ||
		pg_add_s64_overflow(*total, amount, total))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the count of \"%s\" is out of range", canonical));
}

static void
add_item(const GresSum *sum, Span item)
{
	Span remark = item, count = span_split(&remark, '('), rest = span_split(&count, '='),
		 type = {0};

	if (!span_skip(&rest, "gres:"))
		span_skip(&rest, "gres/");

	Span name = span_split(&rest, ':');

	/* AllocGRES may name a resource by the number that Slurm makes of its letters. */
	if (span_is(name, "7696487"))
		name = span_of("gpu");

	/* Newer releases list a task's cpus here too. */
	if (span_is(name, "cpu") || span_is(name, "none"))
		return;
	while (rest.data)
	{
		Span part = span_split(&rest, ':');

		if (rest.data == NULL && count.data == NULL && is_count(part))
			count = part;
		else if (!slurm_is_unset(part) && !span_is(part, "no_consume"))
			type = part;
	}

	const char *plain = psprintf("gres/%.*s", SPAN_FORMAT(name));

	add_amount(sum, plain, item, count, remark);
	if (type.data == NULL)
		return;

	Span typed = tres_folded(span_of(psprintf("%s:%.*s", plain, SPAN_FORMAT(type))));

	add_amount(sum, typed.data, item, count, remark);
}

Span
gres_take_item(Span *list)
{
	Span item = {list->data, 0};

	CHECK_FOR_INTERRUPTS();
	for (int depth = 0; item.length < list->length && (depth > 0 || item.data[item.length] != ',');
		 item.length++)
		depth += (item.data[item.length] == '(') - (item.data[item.length] == ')');
	*list = (Span){item.data + item.length, list->length - item.length};
	span_skip(list, ",");
	return item;
}

static bool
is_plain_count(Span count)
{
	double number;

	return span_to_float(span_take_digits(&count), &number) &&
		   number * (double) (count.length > 0 ? resource_multiple(count) : 1) <=
			   LARGEST_PLAIN_COUNT;
}

/* An item such as gres/gpu:a100=2, with no more than one type and a count that no sum outgrows. */
static bool
is_plain_item(Span item)
{
	int words = 0;

	if (!span_skip(&item, "gres:"))
		span_skip(&item, "gres/");
	for (int start = 0, end; start <= item.length; start = end + 1)
	{
		for (end = start; end < item.length && item.data[end] != ':' && item.data[end] != '=';
			 end++)
			if (!is_letter(item.data[end]) && !is_digit(item.data[end]) &&
				!strchr("_.+-", item.data[end]))
				return false;

		Span word = {item.data + start, end - start};

		if (is_count(word))
			return words > 0 && end == item.length && is_plain_count(word);
		if (word.length == 0 || word.length > LONGEST_PLAIN_WORD || ++words > 2 ||
			(start > 0 && item.data[start - 1] == '='))
			return false;
	}
	return true;
}

bool
gres_is_plain(Span list)
{
	if (list.length == 0)
		return false;
	for (int items = 0; list.data; items++)
		if (items == MOST_PLAIN_ITEMS || !is_plain_item(span_split(&list, ',')))
			return false;
	return true;
}

void
gres_add(Resources *value, Span list, int64 times)
{
	if (slurm_is_unset(list))
		return;

	MemoryContext scratch = scratch_context();
	GresSum sum = {value, MemoryContextSwitchTo(scratch), times};

	while (list.length > 0)
	{
		Span item = gres_take_item(&list);

		if (item.length > 0)
			add_item(&sum, item);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(sum.context);
	MemoryContextDelete(scratch);
}

Span
tres_folded(Span list)
{
	char *text = span_copy(list);
	bool in_type = false;

	for (char *letter = text; *letter; letter++)
	{
		in_type = *letter == ':' || (in_type && *letter != '=');
		if (in_type)
			*letter = (char) ascii_lower(*letter);
	}
	return span_of(text);
}

Resources
tres_parse(Span list)
{
	return resources_parse(list.length > 0 && !slurm_is_unset(list) ? tres_folded(list)
																	: span_of(""),
						   &resources_type);
}
