#include "share/status.h"

typedef struct OtherWord
{
	Span word;
	const char *state;
} OtherWord;

static const OtherWord slurm_codes[] = {
	{SPAN("r"), "RUNNING"},			{SPAN("pd"), "PENDING"},	  {SPAN("cd"), "COMPLETED"},
	{SPAN("cg"), "COMPLETING"},		{SPAN("cf"), "CONFIGURING"},  {SPAN("s"), "SUSPENDED"},
	{SPAN("f"), "FAILED"},			{SPAN("ca"), "CANCELLED"},	  {SPAN("to"), "TIMEOUT"},
	{SPAN("bf"), "BOOT_FAIL"},		{SPAN("dl"), "DEADLINE"},	  {SPAN("nf"), "NODE_FAIL"},
	{SPAN("oom"), "OUT_OF_MEMORY"}, {SPAN("pr"), "PREEMPTED"},	  {SPAN("rd"), "RESV_DEL_HOLD"},
	{SPAN("rf"), "REQUEUE_FED"},	{SPAN("rh"), "REQUEUE_HOLD"}, {SPAN("rq"), "REQUEUED"},
	{SPAN("rs"), "RESIZING"},		{SPAN("rv"), "REVOKED"},	  {SPAN("se"), "SPECIAL_EXIT"},
	{SPAN("si"), "SIGNALING"},		{SPAN("so"), "STAGE_OUT"},	  {SPAN("st"), "STOPPED"},
};

/* Where the scheduler is not known, these come first. F is "over" to all, and on Rq or T they differ. */
static const OtherWord other_words[] = {
	{SPAN("f"), "FINISHED"},
	{SPAN("rq"), NULL},
	/* PBS and Torque */
	{SPAN("q"), "PENDING"},
	{SPAN("h"), "HELD"},
	{SPAN("e"), "COMPLETING"},
	{SPAN("c"), "COMPLETED"},
	{SPAN("x"), "FINISHED"},
	{SPAN("u"), "SUSPENDED"},
	/* Grid Engine */
	{SPAN("qw"), "PENDING"},
	{SPAN("rr"), "RUNNING"},
	{SPAN("rt"), "CONFIGURING"},
	{SPAN("dr"), "COMPLETING"},
	{SPAN("hqw"), "HELD"},
	{SPAN("hrq"), "HELD"},
	{SPAN("eqw"), "HELD"},
	/* LSF */
	{SPAN("run"), "RUNNING"},
	{SPAN("pend"), "PENDING"},
	{SPAN("wait"), "PENDING"},
	{SPAN("prov"), "CONFIGURING"},
	{SPAN("exit"), "FAILED"},
	{SPAN("psusp"), "HELD"},
	{SPAN("ususp"), "SUSPENDED"},
	{SPAN("ssusp"), "SUSPENDED"},
	/* HTCondor */
	{SPAN("i"), "PENDING"},
	{SPAN("idle"), "PENDING"},
	{SPAN("removed"), "CANCELLED"},
	/* People */
	{SPAN("waiting"), "PENDING"},
	{SPAN("active"), "RUNNING"},
	{SPAN("started"), "RUNNING"},
	{SPAN("in progress"), "RUNNING"},
	{SPAN("in_progress"), "RUNNING"},
	{SPAN("in-progress"), "RUNNING"},
};

static const OtherWord *
find_word(const OtherWord *words, size_t count, Span status)
{
	for (size_t i = 0; i < count; i++)
		if (words[i].word.length == status.length && span_is(status, words[i].word.data))
			return &words[i];
	return NULL;
}

/* What is cut off CANCELLED+ is who did it. */
Span
status_uncut(Span status)
{
	if (likely(status.length < 2 || status.data[status.length - 1] != '+'))
		return status;

	Span rest = {status.data, status.length - 1}, head = span_split(&rest, ' ');
	const char *whole = NULL;

	for (size_t i = 0; i < lengthof(slurm_codes); i++)
	{
		if (pg_strncasecmp(slurm_codes[i].state, head.data, head.length) != 0)
			continue;
		if (whole)
			return status;
		whole = slurm_codes[i].state;
	}
	return whole ? span_of(whole) : status;
}

Span
status_of_slurm_code(Span status)
{
	const OtherWord *found = find_word(slurm_codes, lengthof(slurm_codes), status);

	return found ? span_of(found->state) : status;
}

Span
status_spelt_out(Span status)
{
	const OtherWord *found = find_word(other_words, lengthof(other_words), status);

	if (found == NULL)
		return status_of_slurm_code(status_uncut(status));
	return found->state ? span_of(found->state) : status;
}

Span
status_counted_as(Span status)
{
	Span state = status_spelt_out(status);

	if (span_is(state, "configuring") || span_is(state, "completing"))
		return span_of("RUNNING");
	if (span_is(state, "expediting") || span_is(state, "requeue_fed"))
		return span_of("PENDING");
	return state;
}
