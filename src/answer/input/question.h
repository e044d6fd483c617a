/* What is asked, and the caveats that its answer gathers. */
#ifndef FAIRSHARE_ANSWER_QUESTION_H
#define FAIRSHARE_ANSWER_QUESTION_H

#include "answer/input/options.h"
#include "job/stage.h"
#include "page/html.h"
#include "read/reader.h"
#include "share/ledger.h"

/* What an answer reads. */
typedef struct Needs
{
	Purpose purpose; /* these five are those of ReadOptions */
	bool resources;
	bool qos;
	bool time_limits;
	bool use;
	uint32 site_files; /* the kinds of a site's files that it has a use for, a FILE_BIT each */
	uint32 required;   /* and of those, the ones that a snapshot must have */
	Period window;	   /* of the past jobs */
	bool reservations; /* those that the jobs of a table ran in */
	bool gpus_if_any;  /* nobody asked for GPUs, so jobs that do not show theirs are no fault */
	bool named_cpus;   /* grants say what they are of, so cpus are not just any amount */
} Needs;

typedef struct Question
{
	Options options;
	const char *subject; /* what `why` is about */
	Oid tables[OPTIONS]; /* by the option that names one, if an argument has done so */
	Oid schema;			 /* the extension's */
	TimestampTz now;
	Needs needs;
	struct Files *files;		/* that have come from the command; never NULL */
	struct GivenGrants *grants; /* once they are read */
	struct GivenPrices *prices; /* likewise */
	Roles unmet_choices;		/* see RoleChoices */
	Sentences caveats;
	Sentences common_caveats; /* those that every group's page may have */
	bool is_quiet;			  /* its caveats are no warnings */
} Question;

extern Question *question_new(Topic topic, bool by_command);

/*
 * Once the options are read: take the zone, and work out the present. The settings that this changes last
 * until the caller's level of settings ends or, for the command, its transaction.
 */
extern void question_settle(Question *question);

static inline bool
asks_for(const Question *question, int topics)
{
	return (question->options.topic & topics) != 0;
}

static inline bool
option_given(const Question *question, OptionId id)
{
	return question->options.values[id] != NULL;
}

static inline const char *
option(const Question *question, OptionId id)
{
	return options_value(&question->options, id);
}

static inline bool
option_is(const Question *question, OptionId id, const char *value)
{
	return option(question, id) && strcmp(option(question, id), value) == 0;
}

static inline const char *
option_name(const Question *question, OptionId id)
{
	return options_name(&question->options, id);
}

/* The items of a list, or of its default; or each value of one that may be repeated. */
extern Strings option_items(const Question *question, OptionId id);

/* These raise an error that names the option. A length is above 0 and at most 1000 years. */
extern TimestampTz option_time(const Question *question, OptionId id);
extern Interval option_length(const Question *question, OptionId id);

static inline double
option_number(const Question *question, OptionId id)
{
	return strtod(option(question, id), NULL);
}

/* An error if it is given, since it would have no effect. `form` follows "is only for". */
extern void option_only_for(const Question *question, OptionId id, const char *form);

/* The same for each of a list that ends in 0. */
extern void options_only_for(const Question *question, const OptionId *ids, const char *form);

/* Those of the option `executing` or `queued`. It adds to the usual ones, unless it names one of them. */
extern Strings question_statuses(const Question *question, OptionId id);

/* Both together. The second is for judged_stage, and NULL if neither is given. */
extern JobStates question_states(const Question *question);
extern const StatusLists *question_lists(const Question *question);

/* How a file or a table of that name is read. `header` is the option with its columns, or OPTIONS. */
extern ReadOptions question_reading(Question *question, const char *name, OptionId header);

extern Caller question_caller(const Question *question);

/* The columns of jobs that its answer will ask for, so that one error can name all that are missing. */
extern Roles question_needed_roles(const Question *question);

/* How the user names a role's column: --column amount=NAME, or the same as an option in SQL. */
extern const char *column_advice(const Question *question, Role role);

/* How the user gives a site's settings. It follows "with". */
extern const char *site_advice(const Question *question);

/* What limits a figure of the answer. It is a warning too. One that was said is not said again. */
extern void caveat(Question *question, const char *format, ...) pg_attribute_printf(2, 3);
extern void caveat_in_detail(Question *question, const char *message, const char *detail);

/* The same for one that tells of some shares or their jobs, and so is not for the page of any other. */
extern void private_caveat(Question *question, const char *format, ...) pg_attribute_printf(2, 3);

/* What stands for those under `under`. */
extern const char *hidden_warnings_in_words(const Question *question, const char *source);

/* An error in what is asked, or in the input. */
#define refuse(...) ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg(__VA_ARGS__))

/* Run a statement. An error that the input is to blame for gets `place` in front, which only then is evaluated. */
#define SPEAKING_OF(place, statement)                                                              \
	do                                                                                             \
	{                                                                                              \
		MemoryContext speaker = CurrentMemoryContext;                                              \
                                                                                                   \
		PG_TRY();                                                                                  \
		{                                                                                          \
			statement;                                                                             \
		}                                                                                          \
		PG_CATCH();                                                                                \
		{                                                                                          \
			ErrorData *caught = take_error(speaker);                                               \
                                                                                                   \
			raise_about(caught, place);                                                            \
		}                                                                                          \
		PG_END_TRY();                                                                              \
	} while (0)

/* In PG_CATCH: a copy of the error in that context, which becomes the current one. It must be raised again. */
extern ErrorData *take_error(MemoryContext context);
extern void raise_about(ErrorData *error, const char *place) __attribute__((noreturn));

#endif
