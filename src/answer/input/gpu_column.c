/* Whether a table's column of GPU utilization is known to have percentages, by the rule in read/use_cells.h. */
#include "answer/input/table_fields.h"

#include "read/csv/csv.h"
#include "read/use_cells.h"

/* So many figures nearly always have one that settles it. */
#define FIRST_FIGURES 1000

typedef struct GpuFigures
{
	Cells cells;
	uint32 evidence;
} GpuFigures;

static void
observe_figure(TupleTableSlot *row, void *state)
{
	GpuFigures *figures = state;

	figures->evidence |=
		gpu_cell_evidence(&figures->cells, span_of(TextDatumGetCString(row->tts_values[0])));
}

static bool
has_unclear_figures(const JobTable *jobs, const char *column)
{
	GpuFigures figures = {jobs->reader->cells};
	const char *query = psprintf("SELECT %s::pg_catalog.text FROM %s WHERE %s IS NOT NULL", column,
								 jobs->table->sql, column);

	user_table_query(jobs->table, psprintf("%s LIMIT %d", query, FIRST_FIGURES), observe_figure,
					 &figures);
	if (!(figures.evidence & SHOWS_GPU_PERCENT))
		user_table_query(jobs->table, query, observe_figure, &figures);
	return gpu_scale_is_unclear(figures.evidence);
}

void
job_table_check_gpu_use(JobTable *jobs)
{
	Span heading = csv_heading(&jobs->reader->table, ROLE_USED_GPU);

	if (!jobs->question->needs.use || !jobs->question->needs.resources ||
		role_unit(ROLE_USED_GPU, heading).data)
		return;
	for (int i = 0; i < jobs->fields.count; i++)
	{
		Field *field = &jobs->fields.items[i];

		if (field->role != ROLE_USED_GPU || !has_unclear_figures(jobs, column_sql(jobs, field)))
			continue;
		field->is_null = true;
		caveat(jobs->question, "%s: %s", jobs->table->name,
			   gpu_fractions_message(jobs->table->columns.items[field->position]));
	}
}

bool
job_table_field_is_null(const JobTable *jobs, int number)
{
	return jobs->fields.items[number].is_null;
}
