/* What a reader has to say of a file: its warnings, and where in the file a message applies. */
#include "read/reader.h"

#include "read/use_cells.h"

void
reader_note(Reader *reader, NoteKind kind, Span name)
{
	Note *note = &reader->found.notes[kind];

	/* Such a record will be read again. */
	if (reader->scouting || reader->cells.in_doubt)
		return;
	note->count++;
	if (note->count > 1)
		return;
	note->line = reader->lines.current;
	if (name.length > 0)
		memcpy(note->name, name.data, Min((size_t) name.length, sizeof(note->name) - 1));
}

/* "job 7", or "job 7 (and 2 more)". */
static const char *
noted(const char *noun, const Note *note)
{
	if (note->count == 1)
		return psprintf("%s %s", noun, note->name);
	return psprintf("%s %s (and " INT64_FORMAT " more)", noun, note->name, note->count - 1);
}

static const char *
jobs_noted(const Note *note)
{
	return noted("job", note);
}

static const char *
empty_cells_message(const Note *note)
{
	return psprintf("an empty cell of %s counts as none (" INT64_FORMAT " in all)", note->name,
					note->count);
}

static const char *
unread_dates_message(const Note *note, Caller caller, const char *whose, Role from, Role to)
{
	return psprintf("%s is not read. If it has the %s' dates, name it with %s, or likewise %s.",
					noted("the column", note), whose, roles_advice(caller, ROLE_BIT(from)),
					role_infos[to].name);
}

const char *
note_message(const Reader *reader, NoteKind kind)
{
	const Findings *found = &reader->found;
	Caller caller = reader->options.caller;
	const Note *note = &found->notes[kind];

	if (note->count <= 0)
		return NULL;
	switch (kind)
	{
		case NOTE_INVALID_BYTES:
			return "a byte is not UTF-8; it and any later ones are read as U+FFFD";
		case NOTE_REVERSED_RUN:
			return psprintf("%s ends before it starts, so it counts only for its elapsed time",
							jobs_noted(note));
		case NOTE_CUT_TASK_LIST:
			return psprintf(
				"Slurm cut the task list of %s short, so it counts as one task. Set SLURM_BITSTR_LEN=0.",
				jobs_noted(note));
		case NOTE_NO_RUN_TIME:
			return psprintf("%s has no submission or no run time, and is left out of any usage",
							jobs_noted(note));
		case NOTE_CUT_LINE:
			return psprintf(
				"the file stops here with no line end, so %s may be cut short; it replaces no other row of that job",
				jobs_noted(note));
		case NOTE_STEP:
			if (found->jobs > 0)
				return NULL;
			return psprintf("no job was found, only steps such as %s", note->name);
		case NOTE_NO_REQUEST:
			return psprintf(
				"%s waits, and does not show what it asks for. Add ReqTRES to sacct's fields.",
				jobs_noted(note));
		case NOTE_MEMORY_PER_NODE:
			return psprintf(
				"the memory of %s is taken to be for each node, but may be for each cpu. Add tres-alloc to squeue -O.",
				jobs_noted(note));
		case NOTE_ODD_FEATURES:
			return psprintf(
				"the constraint of %s is not understood, and is left out of its request",
				jobs_noted(note));
		case NOTE_FEATURES_IN_DOUBT:
			return psprintf(
				"some text of %s is taken for a part of its constraint, but may belong to the field beside it",
				jobs_noted(note));
		case NOTE_UNCOUNTED_GRES:
			return psprintf(
				"what %s asks for each task or socket is left out of its request. Add ReqTRES to sacct's fields, or tres-alloc to squeue's.",
				jobs_noted(note));
		case NOTE_UNTOLD_GPUS:
			return psprintf(
				"the GPUs of %s are unknown, and left out: it asks for none on each node, but may have some as a whole. Add tres-alloc to squeue -O.",
				jobs_noted(note));
		case NOTE_IMITATED_RECORD:
			return psprintf(
				"some text of %s looks like the record of a job. It is read as text, but the file may be damaged there.",
				jobs_noted(note));
		case NOTE_FIELD_IN_DOUBT:
			return psprintf(
				"the text of %s holds the delimiter, so the fields between its texts are unknown. Choose another with sacct --delimiter, or put free text last.",
				jobs_noted(note));
		case NOTE_ODD_NODES:
			return psprintf(
				"a list of nodes of %s is not understood, and is left out of its details",
				jobs_noted(note));
		case NOTE_EMPTY_CPUS:
		case NOTE_EMPTY_MEMORY:
		case NOTE_EMPTY_TYPED_GPUS:
			return empty_cells_message(note);
		case NOTE_EMPTY_GPUS:
			return found->counts_gpus ? NULL : empty_cells_message(note);
		case NOTE_UNREAD_CPUS:
			return psprintf(
				"the column amount is counted, and %s is not. Say which to count with %s.",
				note->name, roles_advice(caller, ROLE_BIT(ROLE_AMOUNT)));
		case NOTE_UNREAD_MEMORY:
			return psprintf(
				"the column %s is not read, so the jobs' memory is not checked. If it has that of each whole job, name it with %s.",
				note->name, roles_advice(caller, ROLE_BIT(ROLE_JOB_MEMORY)));
		case NOTE_UNREAD_GPUS:
			return psprintf(
				"the column %s is not read, so this job has no GPUs (" INT64_FORMAT
				" in all). They come from a list such as cpu=8,gpu=1 or, without one, a column gpus.",
				note->name, note->count);
		case NOTE_GPU_CHOICE:
			return psprintf("a choice of types of GPU counts as any type (" INT64_FORMAT " in all)",
							note->count);
		case NOTE_UNREAD_QUOTA:
			return psprintf(
				"%s is not read. Quotas go in the column options, as in {\"resources\": {\"gpu\": {\"min\": 4, \"max\": 8}}}.",
				noted("the column", note));
		case NOTE_NODE_WITHOUT_CPUS:
			return psprintf("%s does not show its cpus, so it holds no job that asks for any",
							noted("node", note));
		case NOTE_NODE_WITHOUT_MEMORY:
			return psprintf("%s does not show its memory, so it holds no job that asks for any",
							noted("node", note));
		case NOTE_LITTLE_MEMORY:
			return psprintf(
				"the memory of %s has no unit and is read as MiB, which is very little. Write 256G, or name the column \"Memory (GB)\".",
				noted("node", note));
		case NOTE_UNREAD_COLUMN:
			return psprintf(
				"%s is not read. Each row is one node or a list such as n[01-04], with cpus, memory, gpus and gpu_type.",
				noted("the column", note));
		case NOTE_UNREAD_STATE:
			return psprintf(
				"%s is not read, so all nodes count as up. If it has their state, name it with %s.",
				noted("the column", note), roles_advice(caller, ROLE_BIT(ROLE_NODE_STATE)));
		case NOTE_UNREAD_DATES:
			return unread_dates_message(note, caller, "grants", ROLE_GRANT_FROM, ROLE_GRANT_TO);
		case NOTE_UNREAD_SHARE_DATES:
			return unread_dates_message(note, caller, "shares", ROLE_VALID_FROM, ROLE_VALID_TO);
		case NOTE_UNREAD_NODE_DATES:
			return unread_dates_message(note, caller, "nodes", ROLE_NODE_FROM, ROLE_NODE_TO);
		case NOTE_UNREAD_CONDITION:
			return psprintf(
				"%s is not read. A grant pays for its share's jobs in every partition and QOS.",
				noted("the column", note));
		case NOTE_UNCOUNTED_TASKS:
			return psprintf(
				"%s does not show how many tasks it had, so its memory is that of one. Add TRESUsageInTot or NTasks to sacct's fields.",
				noted("a step of job", note));
		case NOTE_UNREADABLE_STEP:
			return psprintf("%s has a figure that cannot be read, so what it used is not known",
							noted("a step of job", note));
		case NOTE_GPU_FRACTIONS:
			return gpu_fractions_message(note->name);
		case NOTE_KINDS:
			break;
	}
	return NULL;
}

bool
note_is_of_column(NoteKind kind)
{
	return kind == NOTE_UNREAD_CPUS || kind == NOTE_UNREAD_MEMORY || kind == NOTE_UNREAD_QUOTA ||
		   kind == NOTE_UNREAD_COLUMN || kind == NOTE_UNREAD_STATE || kind == NOTE_UNREAD_DATES ||
		   kind == NOTE_UNREAD_SHARE_DATES || kind == NOTE_UNREAD_NODE_DATES ||
		   kind == NOTE_UNREAD_CONDITION || kind == NOTE_GPU_FRACTIONS;
}

char *
reader_message(const Reader *reader, int64 line, Span column, const char *message)
{
	StringInfoData out;

	initStringInfo(&out);
	if (reader->options.file)
		appendStringInfoString(&out, reader->options.file);
	if (line > 0)
		appendStringInfo(&out, "%s%s " INT64_FORMAT, out.len > 0 ? ", " : "",
						 reader->table_rows ? "row" : "line", line);
	if (line > 0 && column.length > 0)
		appendStringInfo(&out, ", column %.*s", SPAN_FORMAT(column));
	appendStringInfo(&out, "%s%s", out.len > 0 ? ": " : "", message);
	return out.data;
}
