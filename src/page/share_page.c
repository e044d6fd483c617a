#include "page/share_page.h"

#include "page/sections.h"

/* A document leaves out charts, and then shares, to stay below this many bytes. Its parts get equal room. */
#define DOCUMENT_BYTES 2850000
#define MOST_SHARES 20000
#define FEWEST_SHARES 10

/* For the links and headings of one part. */
#define LINK_BYTES 1000

typedef struct Section
{
	const char *id;
	const char *heading;
	void (*write)(StringInfo out, const SharePage *page);
} Section;

typedef struct Body
{
	StringInfoData links;
	StringInfoData sections;
} Body;

static void
write_alerts(StringInfo out, const SharePage *page)
{
	const PageSubject *subject = page->outline->figures->subject;

	if (page->findings->alerts.count == 0)
		return;

	const char *amounts =
		subject->count == 1 ? psprintf(" Amounts are in %s.", subject->resources->unit) : "";
	const char *note = psprintf(
		"These shares have work queued %s, but run far less than they are entitled to. That is not the pledge: "
		"it is as much of the pledge as a share has work for, and a part of what others leave idle. "
		"Held, dependent and deferred jobs do not count here, though they are queued elsewhere on this page. "
		"The largest shortfall comes first.%s",
		page->findings->now, amounts);

	html_note(out, note);
	html_list(out, &page->findings->alerts);
}

static void
add_section(Body *body, const SharePage *page, const Section *section,
			const StringInfoData *content)
{
	const char *id = psprintf("%s-%s", page->prefix, section->id);

	if (content->len == 0)
		return;
	appendStringInfo(&body->links, "<a href=\"#%s\">%s</a>", id, section->heading);
	html_heading(&body->sections, id, section->heading, NULL);
	appendBinaryStringInfo(&body->sections, content->data, content->len);
}

static const char *
parts_heading(const PageSubject *subject)
{
	const PageWaitPart *first = subject->wait_parts.items;

	return first && period_is_empty(first->during) ? "Waits by size" : "Waits over time";
}

/* An operator, who looks at the present, wants the alerts first. A committee wants them last. */
static void
add_overview(Body *body, const SharePage *page)
{
	static const Section alerts = {"alerts", "Starved shares", write_alerts};
	static const Section budgets = {"budgets", "Grants", write_budget_table};
	static const Section waits = {"waits", "Waits", write_wait_table};
	static const Section trends = {"trends", "Over time", write_trends};
	static const Section icicle = {"tree", "The tree", write_icicle};
	const Section parts = {"parts", parts_heading(page->outline->figures->subject),
						   write_wait_parts};
	const Section of_period[] = {
		{"use", "Who got what", write_use_table}, budgets, trends, parts, waits, icicle, alerts};
	const Section of_present[] = {
		alerts, {"use", "Who has what", write_use_table}, budgets, icicle, trends, parts, waits};
	const Section *sections = page->outline->figures->subject->of_period ? of_period : of_present;
	StringInfoData content;

	initStringInfo(&content);
	for (size_t i = 0; i < lengthof(of_period); i++)
	{
		resetStringInfo(&content);
		sections[i].write(&content, page);
		add_section(body, page, &sections[i], &content);
	}
}

/* Returns whether they fit. Beside a table that has all shares, paper has only those that were opened. */
static bool
add_branches(Body *body, const SharePage *page)
{
	static const Section branches = {"shares", "Every share"};
	bool repeats = use_table_is_whole(page->outline);
	StringInfoData content;

	initStringInfo(&content);

	bool fits = write_branches(&content, page, page->room - body->sections.len);

	appendStringInfo(&body->sections, "<div%s>\n", repeats ? " class=\"repeats\"" : "");
	add_section(body, page, &branches, &content);
	appendStringInfoString(&body->sections, "</div>\n");
	if (content.len > 0 && !repeats)
		appendStringInfo(&body->links, "<a href=\"#%s-index\">Find a share</a>", page->prefix);
	return fits && body->sections.len <= page->room + LINK_BYTES;
}

/* With no fewer shares to try, they are written whether they fit or not. */
static bool
write_if_they_fit(StringInfo out, const Outline *outline, const Findings *findings, int room)
{
	const Figures *figures = outline->figures;
	const PageSubject *subject = figures->subject;
	const char *prefix = subject->part > 0 ? psprintf("p%d-", subject->part) : "s";
	SharePage page = {outline, findings, prefix, room};
	Body body;

	initStringInfo(&body.links);
	initStringInfo(&body.sections);
	if (figures->points.count > 0)
		page.charts = charts_begin(&body.sections, &figures->points, subject->frame.zone,
								   psprintf("%st", page.prefix));
	add_overview(&body, &page);
	if (!add_branches(&body, &page) && outline->count > FEWEST_SHARES)
		return false;
	if (subject->count > 0)
		appendStringInfo(out, "<nav>%s</nav>\n", body.links.data);
	appendBinaryStringInfo(out, body.sections.data, body.sections.len);
	return true;
}

/* Each try that does not fit is followed by one with a third fewer shares. */
static void
write_sections(StringInfo out, const Outline *whole, const Findings *findings, int room)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int most = MOST_SHARES;; MemoryContextReset(scratch))
	{
		Outline outline =
			whole->count <= most ? *whole : outline_make(whole->figures, whole->under, most);

		if (write_if_they_fit(out, &outline, findings, room))
			break;
		most = outline.count * 2 / 3;
	}
	MemoryContextSwitchTo(caller);
}

/* The findings are of all shares, however many there is room for. */
void
share_page_write(StringInfo out, const Figures *figures, int under, const Frame *frame)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Outline whole = outline_make(figures, under, PG_INT32_MAX);
	Findings findings = findings_make(&whole);
	int start = out->len;

	page_begin(out, frame, &findings.summary, &findings.origin);

	/* The document's head is not the part's own, and DOCUMENT_BYTES leaves room for it. */
	int opening = (int) strlen(strstr(out->data + start, "<h1>")) + 2 * LINK_BYTES;

	write_sections(out, &whole, &findings,
				   DOCUMENT_BYTES / Max(figures->subject->parts, 1) - opening);
	page_end(out, frame);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
