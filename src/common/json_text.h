/* JSON objects that are held as text. */
#ifndef FAIRSHARE_JSON_TEXT_H
#define FAIRSHARE_JSON_TEXT_H

#include "common/json.h"
#include "common/text.h"

/* Start an object; end it, and return its text. */
extern void json_object_begin(StringInfo out);
extern Span json_object_finish(StringInfo out);

/* A member or an element, as in json.h. */
extern void json_write_span(StringInfo out, const char *key, Span value);

/* Begin an open array with the elements of the object's array under that key, if it has one. */
extern void json_copy_elements(StringInfo out, Span object, const char *key);

/* The members of `under` but for the key `without`, and over them those of `over`. Any may be absent. */
extern Span json_overlay(Span under, const char *without, Span over);

#endif
