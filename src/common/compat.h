/* What every source file includes first: the server's basics, alike on PostgreSQL 15 to 18. */
#ifndef FAIRSHARE_COMPAT_H
#define FAIRSHARE_COMPAT_H

#include "postgres.h"

#include <math.h>

#include "fmgr.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#if PG_VERSION_NUM < 150000
#error "fairshare needs PostgreSQL 15 or later"
#endif

#ifndef HAVE_INT128
#error "fairshare needs a 64-bit platform"
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#define wants_soft_errors(context) ((context) != NULL && IsA(context, ErrorSaveContext))
#define save_soft_error(context, error)                                                            \
	errsave(context, errcode((error)->sqlerrcode), errmsg_internal("%s", (error)->message),        \
			(error)->detail ? errdetail_internal("%s", (error)->detail) : 0,                       \
			(error)->hint ? errhint("%s", (error)->hint) : 0)
#define JsonActionResult JsonParseErrorType
#define JSON_ACTION_DONE JSON_SUCCESS
#define range_from_bounds(...) make_range(__VA_ARGS__, false, NULL)
#define decode_date_time(...) DecodeDateTime(__VA_ARGS__, &(DateTimeErrorExtra){0})
#define owns_table(table) object_ownercheck(RelationRelationId, table, GetUserId())
#else
#define owns_table(table) pg_class_ownercheck(table, GetUserId())
#define wants_soft_errors(context) false
#define save_soft_error(context, error) ReThrowError(error)
#define JsonActionResult void
#define JSON_ACTION_DONE
#define range_from_bounds(...) make_range(__VA_ARGS__, false)
#define decode_date_time DecodeDateTime
/* The library is built with hidden symbols; 15 does not yet mark those that it looks up. */
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#undef PG_FUNCTION_INFO_V1
#define PG_FUNCTION_INFO_V1(name)                                                                  \
	extern PGDLLEXPORT const Pg_finfo_record *pg_finfo_##name(void);                               \
	const Pg_finfo_record *pg_finfo_##name(void)                                                   \
	{                                                                                              \
		static const Pg_finfo_record record = {1};                                                 \
		return &record;                                                                            \
	}                                                                                              \
	extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS)
#endif

/* -1, 0 or 1, for comparators */
#define three_way(a, b) (((a) > (b)) - ((a) < (b)))

#if PG_VERSION_NUM >= 170000
#define make_json_lexer(text, length, encoding)                                                    \
	makeJsonLexContextCstringLen(NULL, text, length, encoding, true)
#else
#define make_json_lexer(text, length, encoding)                                                    \
	makeJsonLexContextCstringLen(unconstify(char *, text), length, encoding, true)
#endif

#endif
