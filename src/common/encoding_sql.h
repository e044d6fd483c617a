/* Between UTF-8, in which files are read, and the database's encoding. */
#ifndef FAIRSHARE_ENCODING_SQL_H
#define FAIRSHARE_ENCODING_SQL_H

#include "common/arguments_sql.h"
#include "common/rows_sql.h"
#include "common/value.h"

extern bool server_holds_utf8(void);
extern Span utf8_from_server(Span text);
extern Span utf8_to_server(Span text);

/* A jsonb argument, or NULL. */
extern const JsonNode *argument_utf8_json(FunctionCallInfo fcinfo, int number, const char *subject);

/* For a message, with a question mark for whatever is invalid or the database cannot hold. */
extern char *utf8_message(Span text);

/* Columns: text, an array of it, a value of one of our types, and jsonb. An empty span is NULL. */
extern void rows_utf8(Rows *rows, Span text);
extern void rows_utf8_array(Rows *rows, const char *const *texts, int count);
extern void rows_utf8_value(Rows *rows, Span text, const ValueType *type);
extern void rows_utf8_json(Rows *rows, Span text);

#endif
