/* The advice of advice.h, and that about roles, which roles.h declares. */
#include "read/advice.h"

#include "read/roles.h"

const char *
choice_advice(Caller caller, const char *option, const char *one, const char *other)
{
	if (caller == CALLER_COMMAND)
		return psprintf("--%s %s or --%s %s", option, one, option, other);
	return psprintf("the option \"%s\", as \"%s\" or \"%s\"", option, one, other);
}

const char *
roles_advice(Caller caller, Roles roles)
{
	StringInfoData list;

	initStringInfo(&list);
	for (Role role = 0; role < ROLES; role++)
	{
		if (!(roles & ROLE_BIT(role)))
			continue;
		if (caller == CALLER_COMMAND)
			appendStringInfo(&list, "%s--column %s=NAME", list.len > 0 ? " " : "",
							 role_infos[role].name);
		else
			appendStringInfo(&list, "%s\"%s\": \"NAME\"", list.len > 0 ? ", " : "",
							 role_infos[role].name);
	}
	if (caller == CALLER_COMMAND)
		return list.data;
	return psprintf("the options {\"%s\": {%s}}", caller == CALLER_SQL ? "column" : "roles",
					list.data);
}

static bool
are_several(Roles roles)
{
	return (roles & (roles - 1)) != 0;
}

const char *
columns_in_words(Roles roles)
{
	StringInfoData words;
	const char *before = " ";

	initStringInfo(&words);
	appendStringInfoString(&words, are_several(roles) ? "columns" : "column");
	for (Role role = 0; role < ROLES; role++)
	{
		if (!(roles & ROLE_BIT(role)))
			continue;
		appendStringInfo(&words, "%s\"%s\"%s", before, role_infos[role].headings[0],
						 role == ROLE_AMOUNT ? " (a job's cpus)" : "");
		roles &= ~ROLE_BIT(role);
		before = are_several(roles) ? ", " : " and ";
	}
	return words.data;
}

const char *
missing_columns_advice(Caller caller, Roles roles)
{
	return psprintf("Name the right %s with %s.", are_several(roles) ? "ones" : "one",
					roles_advice(caller, roles));
}

void
refuse_missing_columns(Caller caller, Roles roles)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("there %s no %s", are_several(roles) ? "are" : "is", columns_in_words(roles)),
			errhint("%s", missing_columns_advice(caller, roles)));
}
