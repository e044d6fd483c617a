/*
 * Memory contexts in which each allocation is a malloc of its own, so that the sanitizer knows its
 * bounds. This file is built without the sanitizer: it alone may touch the chunks' headers.
 */
#include "common/compat.h"

#include "lib/ilist.h"

/* The sanitizer's own */
extern void poison(const void *start, size_t size) __asm__("__asan_poison_memory_region");

typedef struct Context
{
	dlist_node sibling;
	dlist_head children;
	dlist_head chunks;
} Context;

typedef struct Chunk
{
	dlist_node link;
	Context *context;
	size_t size;
} Chunk;

MemoryContext CurrentMemoryContext;

MemoryContext
AllocSetContextCreateInternal(MemoryContext parent, const char *name, Size minContextSize,
							  Size initBlockSize, Size maxBlockSize)
{
	Context *context = calloc(1, sizeof(Context));

	if (parent)
		dlist_push_head(&((Context *) parent)->children, &context->sibling);
	return (MemoryContext) context;
}

void
MemoryContextReset(MemoryContext context)
{
	dlist_mutable_iter each;

	dlist_foreach_modify(each, &((Context *) context)->children)
		MemoryContextDelete((MemoryContext) each.cur);
	dlist_foreach_modify(each, &((Context *) context)->chunks)
		pfree((Chunk *) each.cur + 1);
}

void
MemoryContextDelete(MemoryContext context)
{
	dlist_node *sibling = &((Context *) context)->sibling;

	MemoryContextReset(context);
	if (sibling->next)
		dlist_delete(sibling);
	free(context);
}

/* Fresh memory is never zero, and differs between calls, so that bytes left unset show. */
static void *
allocate(Context *context, size_t size)
{
	static unsigned calls;
	Chunk *chunk = malloc(sizeof(Chunk) + size);

	*chunk = (Chunk){.context = context, .size = size};
	dlist_push_head(&context->chunks, &chunk->link);
	poison(chunk, sizeof(Chunk));
	return memset(chunk + 1, (int) (1 + calls++ % 251), size);
}

void *
MemoryContextAlloc(MemoryContext context, Size size)
{
	return allocate((Context *) context, size);
}

void *
palloc(Size size)
{
	return MemoryContextAlloc(CurrentMemoryContext, size);
}

void *
palloc0(Size size)
{
	return memset(palloc(size), 0, size);
}

void *
palloc_extended(Size size, int flags)
{
	return flags & MCXT_ALLOC_ZERO ? palloc0(size) : palloc(size);
}

void
pfree(void *pointer)
{
	Chunk *chunk = (Chunk *) pointer - 1;

	dlist_delete(&chunk->link);
	free(chunk);
}

void *
repalloc(void *pointer, Size size)
{
	const Chunk *chunk = (Chunk *) pointer - 1;
	void *moved = memcpy(allocate(chunk->context, size), pointer, Min(size, chunk->size));

	pfree(pointer);
	return moved;
}

void *
repalloc_huge(void *pointer, Size size)
{
	return repalloc(pointer, size);
}

char *
pnstrdup(const char *in, Size len)
{
	size_t length = strnlen(in, len);

	return memcpy(palloc0(length + 1), in, length);
}

char *
MemoryContextStrdup(MemoryContext context, const char *string)
{
	size_t size = strlen(string) + 1;

	return memcpy(MemoryContextAlloc(context, size), string, size);
}

void *
MemoryContextAllocExtended(MemoryContext context, Size size, int flags)
{
	return memset(MemoryContextAlloc(context, size), 0, size);
}

void *
MemoryContextAllocZero(MemoryContext context, Size size)
{
	return MemoryContextAllocExtended(context, size, MCXT_ALLOC_ZERO);
}

char *
pstrdup(const char *in)
{
	return pnstrdup(in, strlen(in));
}
