/* The memory of a compiled regular expression, which PostgreSQL 15 holds outside any context. */
#ifndef FAIRSHARE_SHARE_REGEX_SIZE_H
#define FAIRSHARE_SHARE_REGEX_SIZE_H

#include "common/compat.h"

#include "regex/regex.h"

/* In bytes, without the allocator's overhead. */
extern size_t regex_size(const regex_t *regex);

#endif
