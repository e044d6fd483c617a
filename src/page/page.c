#include "page/page.h"

#include "mb/pg_wchar.h"

/* c0 to c4 run from far under the pledge to far over it, in colours that the colour-blind tell apart. */
static const char style[] =
	":root{color-scheme:light dark;--page:#fff;--ink:#1c2430;--faint:#5b6675;--rule:#dde2e8;--none:#eef0f3;\n"
	"--c0:#6aaee0;--c1:#b5d7f0;--c2:#d5dbd9;--c3:#fbcb9a;--c4:#f2925a;--alert:#b3400f}\n"
	"@media screen and (prefers-color-scheme:dark){:root{--page:#14181e;--ink:#eef1f5;--faint:#a0abb9;--rule:#303844;\n"
	"--none:#232a33;--c0:#1d6fb8;--c1:#31587c;--c2:#525b62;--c3:#87582b;--c4:#bd4f14;--alert:#ffa06b}}\n"
	"body{margin:2rem auto;max-width:62rem;padding:0 1rem;font:15px/1.45 system-ui,sans-serif;background:var(--page);\n"
	"color:var(--ink);-webkit-print-color-adjust:exact;print-color-adjust:exact}\n"
	"h1{margin:0;font-size:1.6rem}h2{margin:1.8rem 0 .4rem;font-size:1.1rem;break-after:avoid}\n"
	"h1,li,figcaption,td:first-child{overflow-wrap:anywhere}\n"
	"p{margin:.2rem 0 .5rem;color:var(--faint)}ul{margin:0;padding-left:1.2rem}li::marker{color:var(--alert)}\n"
	"svg{display:block;width:100%;break-inside:avoid}svg text{fill:var(--ink);font-size:13px;pointer-events:none}\n"
	"svg text.axis{fill:var(--faint);font-size:11px}.icicle rect{stroke:var(--page)}\n"
	".c0{fill:var(--c0)}.c1{fill:var(--c1)}.c2{fill:var(--c2)}.c3{fill:var(--c3)}.c4{fill:var(--c4)}.none{fill:var(--none)}\n"
	".mark{fill:none;stroke:var(--ink);stroke-width:1.5}path.mark{stroke-dasharray:4 3}.grid{stroke:var(--rule)}\n"
	".key{display:flex;flex-wrap:wrap;gap:.2rem 1rem;margin-top:.4rem;font-size:.85rem}\n"
	".key svg{display:inline;width:.8rem;height:.8rem;margin-right:.3rem;vertical-align:-.1rem}\n"
	".panels{display:grid;grid-template-columns:repeat(auto-fill,minmax(18rem,1fr));gap:.8rem 1.2rem}\n"
	"figure{margin:0;break-inside:avoid}figcaption{font-weight:600}\n"
	".scroll{max-height:40rem;overflow:auto}table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
	"th,td{padding:.2rem .6rem;text-align:right;border-bottom:1px solid var(--rule)}tr{break-inside:avoid}\n"
	"th{position:sticky;top:0;background:var(--page);color:var(--faint);font-weight:500}\n"
	"th:first-child,td:first-child{text-align:left}.branch{font-weight:600}.unknown{font-style:italic}\n"
	"td.bar{width:24%;min-width:6rem}td.bar svg{height:.85rem}\n"
	"@media print{body{margin:0;font-size:11px}.scroll{max-height:none;overflow:visible}th{position:static}}\n";

void
page_text(StringInfo out, const char *text)
{
	for (const char *next = display_name(text); *next; next++)
		if (strchr("&<>\"'", *next))
			appendStringInfo(out, "&#%d;", *next);
		else
			appendStringInfoChar(out, *next);
}

void
page_text_within(StringInfo out, const char *text, int columns)
{
	int length = (int) strlen(text), width = display_width(text);
	int fitting = width <= columns
					  ? length
					  : pg_mbcliplen(text, length, (int) ((int64) length * (columns - 1) / width));

	page_text(out, pnstrdup(text, fitting));
	if (fitting < length)
		appendStringInfoString(out, "&#8230;");
}

void
page_begin(StringInfo out, const char *title, const char *subtitle)
{
	appendStringInfoString(
		out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>");
	page_text(out, title);
	appendStringInfo(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>", style);
	page_text(out, title);
	appendStringInfoString(out, "</h1>\n<p>");
	page_text(out, subtitle);
	appendStringInfoString(out, "</p>\n");
}

void
page_end(StringInfo out)
{
	appendStringInfoString(out, "</body>\n</html>");
}

void
page_bar(StringInfo out, const char *colour, double part, double mark)
{
	appendStringInfo(
		out,
		"<td class=\"bar\"><svg aria-hidden=\"true\"><rect class=\"%s\" width=\"%.1f%%\" height=\"100%%\"/>",
		colour, 100 * fmin(fmax(part, 0), 1));
	if (!isnan(mark))
		appendStringInfo(out, "<line class=\"mark\" x1=\"%.0f%%\" x2=\"%.0f%%\" y2=\"100%%\"/>",
						 100 * mark, 100 * mark);
	appendStringInfoString(out, "</svg></td>");
}

void
page_key(StringInfo out, const char *const *meanings, int count)
{
	appendStringInfoString(out, "<div class=\"key\">");
	for (int i = 0; i < count; i++)
		appendStringInfo(
			out, "<span><svg><rect class=\"c%d\" width=\"100%%\" height=\"100%%\"/></svg>%s</span>",
			i, meanings[i]);
	appendStringInfoString(out, "</div>\n");
}
