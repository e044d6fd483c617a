#include "share/status.h"

typedef struct OtherWord
{
	Span word;
	const char *state;
} OtherWord;

/* A word that means different things to two schedulers, as T does, is not here. F is "over" to all. */
static const OtherWord other_words[] = {
	/* Slurm */
	{SPAN("r"), "RUNNING"},
	{SPAN("pd"), "PENDING"},
	{SPAN("cd"), "COMPLETED"},
	{SPAN("cg"), "COMPLETING"},
	{SPAN("cf"), "CONFIGURING"},
	{SPAN("s"), "SUSPENDED"},
	{SPAN("f"), "FINISHED"},
	{SPAN("ca"), "CANCELLED"},
	{SPAN("to"), "TIMEOUT"},
	{SPAN("bf"), "BOOT_FAIL"},
	{SPAN("dl"), "DEADLINE"},
	{SPAN("nf"), "NODE_FAIL"},
	{SPAN("oom"), "OUT_OF_MEMORY"},
	{SPAN("pr"), "PREEMPTED"},
	{SPAN("rd"), "RESV_DEL_HOLD"},
	{SPAN("rf"), "REQUEUE_FED"},
	{SPAN("rh"), "REQUEUE_HOLD"},
	{SPAN("rs"), "RESIZING"},
	{SPAN("rv"), "REVOKED"},
	{SPAN("se"), "SPECIAL_EXIT"},
	{SPAN("si"), "SIGNALING"},
	{SPAN("so"), "STAGE_OUT"},
	{SPAN("st"), "STOPPED"},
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

Span
status_spelt_out(Span status)
{
	for (size_t i = 0; i < lengthof(other_words); i++)
		if (other_words[i].word.length == status.length &&
			span_is(status, other_words[i].word.data))
			return span_of(other_words[i].state);
	return status;
}

Span
status_counted_as(Span status)
{
	Span state = status_spelt_out(status);

	if (span_is(state, "configuring") || span_is(state, "completing"))
		return span_of("RUNNING");
	return state;
}
