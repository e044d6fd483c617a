/*
 * What libFuzzer calls. FUZZ_TARGET names a row of the table below, or a format and what it holds,
 * such as csv_shares.
 */
#include "targets.h"

#include "resource/resources.h"

extern const ValueType share_tree_type, share_usage_type, share_resources_type, share_rules_type,
	share_timeline_type, resource_pool_type, work_plan_type, duration_model_type, workload_type,
	cpu_snapshot_type, schedule_jobs_type, job_survey_type;

extern int LLVMFuzzerInitialize(int *argc, char ***argv);
extern int LLVMFuzzerTestOneInput(const uint8 *data, size_t size);

static const Target targets[] = {
	{"share_tree", fuzz_type, &share_tree_type},
	{"share_usage", fuzz_type, &share_usage_type},
	{"share_resources", fuzz_type, &share_resources_type},
	{"share_rules", fuzz_type, &share_rules_type},
	{"share_timeline", fuzz_type, &share_timeline_type},
	{"resources", fuzz_type, &resources_type},
	{"resource_request", fuzz_type, &resource_request_type},
	{"resource_pool", fuzz_type, &resource_pool_type},
	{"work_plan", fuzz_type, &work_plan_type},
	{"duration_model", fuzz_type, &duration_model_type},
	{"workload", fuzz_type, &workload_type},
	{"cpu_snapshot", fuzz_type, &cpu_snapshot_type},
	{"schedule_jobs", fuzz_type, &schedule_jobs_type},
	{"job_survey", fuzz_type, &job_survey_type},
	{"schedule_options", fuzz_schedule_options, .text_only = true},
	{"scontrol_licences", fuzz_licences},
	{"scontrol_reservations", fuzz_reservations},
	{"slurm_options", fuzz_slurm_options},
	{"resources_json", fuzz_resources_json, &resources_type, .text_only = true},
	{"request_json", fuzz_resources_json, &resource_request_type, .text_only = true},
	{"weights", fuzz_weights, .text_only = true},
	{"sacct_columns", fuzz_sacct_columns, .text_only = true},
	{"swf_fields", fuzz_swf_fields, .text_only = true},
	{"events", fuzz_events},
	{"jobs", fuzz_jobs},
	{"shares", fuzz_shares},
	{"nodes", fuzz_nodes},
	{"pieces", fuzz_pieces},
};

static const Statement subject_statements[SUBJECTS] = {
	[SUBJECT_JOBS] = fuzz_jobs,		[SUBJECT_SHARES] = fuzz_shares,
	[SUBJECT_NODES] = fuzz_nodes,	[SUBJECT_PARTITIONS] = fuzz_partitions,
	[SUBJECT_QOS] = fuzz_qos,		[SUBJECT_SETTINGS] = fuzz_settings,
	[SUBJECT_GRANTS] = fuzz_grants, [SUBJECT_PRICES] = fuzz_prices};

static Target chosen;

static void
offer(Target target, const char *wanted)
{
	if (wanted == NULL)
		printf("%s\n", target.name);
	else if (strcmp(wanted, target.name) == 0)
	{
		chosen = target;
		chosen.name = wanted;
	}
}

/* With no target named, list them. */
int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *wanted = getenv("FUZZ_TARGET");

	CurrentMemoryContext = scratch_context();
	for (size_t i = 0; i < lengthof(targets); i++)
		offer(targets[i], wanted);
	for (const Format *format = formats; format->name; format++)
		for (Subject subject = 0; subject < SUBJECTS; subject++)
			if (format_holds(format, subject))
				offer((Target){psprintf("%s%s_%s", format->name,
										format->recognize_json ? "_json" : "",
										subject_names[subject]),
							   subject_statements[subject], .format = format},
					  wanted);
	MemoryContextReset(CurrentMemoryContext);
	if (wanted == NULL)
		exit(0);
	if (chosen.run == NULL)
		fail("there is no such target", wanted);
	return 0;
}

int
LLVMFuzzerTestOneInput(const uint8 *data, size_t size)
{
	Span input = {(const char *) data, (int) size};

	if (!chosen.text_only || is_text(input))
		run_statement(chosen.run, &chosen, input);
	MemoryContextReset(CurrentMemoryContext);
	return 0;
}
