#include "page/share_page.h"

#include "page/sections.h"

/* A page leaves out charts, and then shares, to stay below this many bytes. */
#define PAGE_BYTES 2900000
#define MOST_SHARES 20000
#define FEWEST_SHARES 50

/* For what surrounds the sections. */
#define FRAME_BYTES 50000

typedef struct Section
{
	const char *id;
	const char *heading;
	void (*write)(StringInfo out, const Sheet *sheet);
} Section;

typedef struct Body
{
	StringInfoData links;
	StringInfoData sections;
} Body;

static void
write_alerts(StringInfo out, const Sheet *sheet)
{
	const PageSubject *subject = sheet->outline->figures->subject;

	if (sheet->findings->alerts.count == 0)
		return;
	html_note(
		out,
		psprintf(
			"These shares have work queued %s, but run far less than they are entitled to. That is not the pledge: "
			"it is as much of the pledge as a share has work for, and a part of what others leave idle.%s",
			sheet->findings->now,
			subject->count == 1 ? psprintf(" Amounts are in %s.", subject->resources->unit) : ""));
	html_list(out, &sheet->findings->alerts);
}

static void
add_section(Body *body, const Sheet *sheet, const Section *section, const StringInfoData *content)
{
	const char *id = psprintf("%s-%s", sheet->prefix, section->id);

	if (content->len == 0)
		return;
	appendStringInfo(&body->links, "<a href=\"#%s\">%s</a>", id, section->heading);
	html_heading(&body->sections, id, section->heading, NULL);
	appendBinaryStringInfo(&body->sections, content->data, content->len);
}

/* An operator, who looks at the present, wants the alerts first. A committee wants them last. */
static void
add_overview(Body *body, const Sheet *sheet)
{
	static const Section alerts = {"alerts", "Starved shares", write_alerts};
	static const Section budgets = {"budgets", "Grants", write_budget_table};
	static const Section waits = {"waits", "Waits", write_wait_table};
	static const Section trends = {"trends", "Over time", write_trends};
	static const Section icicle = {"tree", "The tree", write_icicle};
	const Section of_period[] = {
		{"use", "Who got what", write_use_table}, budgets, trends, waits, icicle, alerts};
	const Section of_present[] = {
		alerts, {"use", "Who has what", write_use_table}, budgets, icicle, trends, waits};
	const Section *sections = sheet->outline->figures->subject->of_period ? of_period : of_present;
	StringInfoData content;

	initStringInfo(&content);
	for (size_t i = 0; i < lengthof(of_period); i++)
	{
		resetStringInfo(&content);
		sections[i].write(&content, sheet);
		add_section(body, sheet, &sections[i], &content);
	}
}

/* Returns whether they fit. On paper they would repeat a table that has all shares. */
static bool
add_branches(Body *body, const Sheet *sheet)
{
	static const Section branches = {"shares", "Every share"};
	bool repeats = use_table_is_whole(sheet->outline);
	StringInfoData content;

	initStringInfo(&content);

	bool fits = write_branches(&content, sheet, PAGE_BYTES - FRAME_BYTES - body->sections.len);

	appendStringInfo(&body->sections, "<div%s>\n", repeats ? " class=\"screen-only\"" : "");
	add_section(body, sheet, &branches, &content);
	appendStringInfoString(&body->sections, "</div>\n");
	if (content.len > 0 && !repeats)
		appendStringInfo(&body->links, "<a href=\"#%s-index\">Find a share</a>", sheet->prefix);
	return fits;
}

/* With no fewer shares to try, it is written whether it fits or not. */
static bool
write_if_it_fits(StringInfo out, const Outline *outline, const Frame *frame)
{
	const Figures *figures = outline->figures;
	const PageSubject *subject = figures->subject;
	Findings findings = findings_make(outline);
	Sheet sheet = {outline, &findings, subject->part > 0 ? psprintf("p%d-", subject->part) : "s"};
	Body body;

	initStringInfo(&body.links);
	initStringInfo(&body.sections);
	if (figures->points.count > 0)
		sheet.charts = charts_begin(&body.sections, &figures->points, subject->frame.zone,
									psprintf("%st", sheet.prefix));
	add_overview(&body, &sheet);
	if (!add_branches(&body, &sheet) && outline->count > FEWEST_SHARES)
		return false;
	page_begin(out, frame, &findings.summary, &findings.origin);
	if (subject->count > 0)
		appendStringInfo(out, "<nav>%s</nav>\n", body.links.data);
	appendBinaryStringInfo(out, body.sections.data, body.sections.len);
	page_end(out, frame);
	return true;
}

void
share_page_write(StringInfo out, const Figures *figures, int under, const Frame *frame)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int most = MOST_SHARES;; MemoryContextReset(scratch))
	{
		Outline outline = outline_make(figures, under, most);

		if (write_if_it_fits(out, &outline, frame))
			break;
		most = outline.count * 2 / 3;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
