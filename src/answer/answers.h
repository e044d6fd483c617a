/* The answers. Each is an SQL function, and what the command prints of a subcommand. */
#ifndef FAIRSHARE_ANSWER_ANSWERS_H
#define FAIRSHARE_ANSWER_ANSWERS_H

#include "answer/output/reply.h"

typedef struct Answer
{
	const char *function; /* NULL if only the command asks for it */
	Topic topic;
	OptionId form; /* by which the command chooses it within its topic; 0 for none */

	/* Fill the question's needs. It runs again after each kind of file has come. */
	void (*prepare)(Question *question);
	void (*give)(Reply *reply);

	const OptionId *signs;	 /* further options that imply `form`, up to a 0; or NULL */
	const OptionId *refused; /* likewise, those of its topic that its rows have no use for */
} Answer;

/* A file each. */
extern const Answer report_answer;
extern const Answer utilization_answer;
extern const Answer history_answer;
extern const Answer check_answer;
extern const Answer budget_answer;
extern const Answer invoice_answer;
extern const Answer load_answer;
extern const Answer fit_answer;
extern const Answer stranded_answer;
extern const Answer queue_answer;
extern const Answer backtest_answer;
extern const Answer why_answer;
extern const Answer versus_answer;
extern const Answer replay_nodes_answer;
extern const Answer replay_answer;
extern const Answer tune_answer;
extern const Answer waits_answer;
extern const Answer efficiency_answer;
extern const Answer worst_answer;

/* That of a subcommand with these options (answers.c). */
extern const Answer *answer_for(const Options *options);

/* Prepare it, and take what a loaded site gives. Returns the next kind of file for the command to send, or FILE_KINDS. */
extern FileKind answer_prepare(Question *question, const Answer *answer);

/* The body of an answer's SQL function. Its arguments are known by their names. */
extern Datum answer_in_sql(FunctionCallInfo fcinfo, const Answer *answer);

#define ANSWER_FUNCTION(name, answer)                                                              \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)                                                                   \
	{                                                                                              \
		return answer_in_sql(fcinfo, &(answer));                                                   \
	}                                                                                              \
	extern int no_such_variable

/* Give an answer in another form than rows. It has the columns of its function. */
extern Reply *answer_as(Question *question, const Answer *answer, ReplyForm form);

#endif
