#include "common/value.h"

#include "common/hashfn.h"
#include "common/memory.h"

bool value_is_binary;

void *
value_new(const ValueType *type, size_t size)
{
	if (!AllocSizeIsValid(size))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("this %s would take %zu MB, and a value holds at most 1 GB", type->name,
					   size >> 20));

	ValueHeader *value = palloc0(size);

	SET_VARSIZE(value, size);
	value->version = type->version;
	return value;
}

void
value_begin(StringInfo out, size_t size)
{
	initStringInfo(out);
	enlargeStringInfo(out, (int) Min(size, MaxAllocSize));
	memset(out->data, 0, size);
	out->len = (int) size;
}

void *
value_finish(StringInfo out, const ValueType *type)
{
	ValueHeader *value = (ValueHeader *) out->data;

	SET_VARSIZE(value, out->len);
	value->version = type->version;
	for (int i = 0; type->digested && i < 2; i++)
		((DigestedHeader *) value)->digest[i] =
			hash_bytes_extended((uint8 *) out->data + sizeof(DigestedHeader),
								out->len - (int) sizeof(DigestedHeader), i + 1);
	return value;
}

void *
value_parse_list(const char *text, const ValueType *type, const char *key, void *(*create)(void),
				 JsonRecordReader read, void *(*build)(void *builder))
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	void *builder = create();

	json_parse_list(text, type->name, key, read, builder);
	MemoryContextSwitchTo(caller);

	void *value = build(builder);

	MemoryContextDelete(scratch);
	return value;
}

void
value_write_name(StringInfo out, Span name)
{
	int32 length = name.data ? name.length : -1;

	value_write(out, length);
	if (name.data)
	{
		value_append(out, name.data, length);
		value_append(out, "", 1);
	}
}
