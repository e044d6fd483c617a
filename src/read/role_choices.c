/* The option by which the user gives roles to columns. */
#include "read/roles.h"

static bool
has_heading(Role role, Span key)
{
	for (const char *const *name = role_infos[role].headings; *name; name++)
		if (headings_match(key, span_of(*name)))
			return true;
	return role_has_spelling(role, key);
}

/* A heading that the jobs know means their role, or its twin if that knows it too and so serves both. */
static Role
role_named(const char *name)
{
	Span key = span_of(name);
	Role found = ROLES;

	for (Role role = 0; role < ROLES; role++)
		if (span_is(key, role_infos[role].name))
			return role;
	for (Role role = 0; role < ROLES; role++)
	{
		if (role_infos[role].subject != SUBJECT_JOBS || !has_heading(role, key))
			continue;
		return twin_role(role) != ROLES && has_heading(twin_role(role), key) ? twin_role(role)
																			 : role;
	}
	for (Role role = 0; role < ROLES; role++)
	{
		if (!has_heading(role, key))
			continue;
		if (found != ROLES)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the role \"%s\" may be %s or %s", name, role_infos[found].name,
						   role_infos[role].name));
		found = role;
	}
	if (found == ROLES)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown role \"%s\"", name),
			errhint(
				"A role goes by the usual name of its column, such as share, status, cpus, gpus, memory, submitted, started, ended or time_limit."));
	return found;
}

RoleChoices
role_choices(const JsonNode *object)
{
	RoleChoices choices = {0};

	if (!json_given(object))
		return choices;
	json_foreach(member, json_expect(object, JSON_OBJECT))
		choices.headings[role_named(member->key)] = span_of(json_string(member));

	/* The id that orders a replay also names the job. */
	if (choices.headings[ROLE_JOB_ID].data == NULL)
		choices.headings[ROLE_JOB_ID] = choices.headings[ROLE_ID];
	return choices;
}
