#include "common/memory.h"

void *
vector_grow(void *items, int *capacity, size_t item_size)
{
	if (*capacity > PG_INT32_MAX / 2)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("cannot hold more than %d items", *capacity));

	*capacity = Max(*capacity * 2, 4);
	if (items == NULL)
		return palloc(*capacity * item_size);
	return repalloc_huge(items, *capacity * item_size);
}

MemoryContext
scratch_context(void)
{
	return AllocSetContextCreate(CurrentMemoryContext, "fairshare scratch", ALLOCSET_DEFAULT_SIZES);
}
