/*
 * Tagging rules. Stored, they lie in the order in which they are tried: each is its precedence, its
 * share, the number of its patterns and those.
 */
#ifndef FAIRSHARE_SHARE_RULES_H
#define FAIRSHARE_SHARE_RULES_H

#include "common/memory.h"
#include "common/value.h"

#define MAX_RULES 100000
#define MAX_RULE_FIELDS 32

extern const ValueType share_rules_type;

typedef struct Rule
{
	int64 precedence;
	const char *share;
	Strings patterns;
} Rule;

typedef struct Rules
{
	MemoryContext context;
	VECTOR(Rule) list;
} Rules;

extern void *rules_builder(void);
extern void rules_add(Rules *builder, const Rule *rule);
extern void *rules_build(void *builder);
extern Rules *rules_open(const void *stored);

/* Stored rules opened for matching (match.c). */
extern void *rule_matcher(const void *stored);
extern const char *rule_match(void *matcher, Strings fields);

#endif
