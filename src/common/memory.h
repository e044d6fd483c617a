/* Arrays that may pass palloc's 1 GB, and short-lived memory contexts. */
#ifndef FAIRSHARE_MEMORY_H
#define FAIRSHARE_MEMORY_H

#include "common/compat.h"

/* A zeroed array in the current memory context. */
#define new_array(type, count)                                                                     \
	((type *) palloc_extended(sizeof(type) * (size_t) (count), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO))

/* An array that grows. All zeroes is an empty one; it stays in the context of its first item. */
#define VECTOR(type)                                                                               \
	struct                                                                                         \
	{                                                                                              \
		type *items;                                                                               \
		int count;                                                                                 \
		int capacity;                                                                              \
	}

/* Append an item, which the caller must fill, and return its address. */
#define vector_push(vector)                                                                        \
	(unlikely((vector).count == (vector).capacity)                                                 \
		 ? (void) ((vector).items =                                                                \
					   vector_grow((vector).items, &(vector).capacity, sizeof(*(vector).items)))   \
		 : (void) 0,                                                                               \
	 &(vector).items[(vector).count++])

/* The same in the middle, and the reverse. `position` is evaluated more than once. */
#define vector_insert(vector, position)                                                            \
	((void) vector_push(vector),                                                                   \
	 memmove(&(vector).items[(position) + 1], &(vector).items[position],                           \
			 ((vector).count - 1 - (position)) * sizeof(*(vector).items)),                         \
	 &(vector).items[position])

#define vector_remove(vector, position)                                                            \
	memmove(&(vector).items[position], &(vector).items[(position) + 1],                            \
			(--(vector).count - (position)) * sizeof(*(vector).items))

extern void *vector_grow(void *items, int *capacity, size_t item_size);

/* A child of the current context, for the caller to reset or delete. */
extern MemoryContext scratch_context(void);

#endif
