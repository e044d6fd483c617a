/* Resources and requests from JSON, whose members are read as the parts of the text form. */
#include "resource/resources.h"

static const char *
json_number_or_string(const JsonNode *node)
{
	return node->kind == JSON_STRING ? node->text : json_expect(node, JSON_NUMBER)->text;
}

/* A JSON member's value as the text form spells it. */
static const char *
json_as_text(const JsonNode *member, const char *canonical)
{
	StringInfoData list;

	if (member->kind != JSON_ARRAY)
		return json_number_or_string(member);
	if (strcmp(canonical, "cpu") == 0)
	{
		const JsonNode *range[2];

		json_elements(member, 2, range);
		return psprintf("%s..%s", json_number_or_string(range[0]), json_number_or_string(range[1]));
	}

	initStringInfo(&list);
	json_foreach(item, member)
		appendStringInfo(&list, "%s%s", item == member->first ? "" : ",",
						 json_expect(item, JSON_NUMBER)->text);
	return psprintf("[%s]", list.data);
}

void
resource_read_json(ResourceReader *reader, const JsonNode *object)
{
	json_foreach(member, json_expect(object, JSON_OBJECT))
	{
		const char *canonical = resource_canonical_name(span_of(member->key));

		if (!json_given(member))
			continue;
		if (strcmp(canonical, "labels") == 0)
			json_foreach(label, json_expect(member, JSON_ARRAY))
				resource_read_label(reader, span_of(json_string(label)));
		else
			resource_read_part(reader, span_of(member->key),
							   span_of(json_as_text(member, canonical)));
	}
}
