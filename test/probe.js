// What test/wide/browser.t runs in each browser. `pages` has each page, and the CSV of the same command.
// A line is written for each page, with what is wrong on it or "ok".
const views = [['phone', 390], ['tablet', 768], ['desktop', 1280], ['print', 680]];
const nameIn = node => node.data.replace(/[\u2068\u2069]/g, '').trim();
const all = (root, selector) => [...root.querySelectorAll(selector)];

// A4 has that width inside its margins. A frame cannot be printed, so its rules for screen and print change places.
const onPaper = css => css.replace(/^@media.*/gm, rule => rule.replace(/screen|print/g, word => word === 'print' ? 'screen' : 'print'));

function parseCsv(text) {
    const rows = text.trim().split('\n').map(line =>
        [...line.matchAll(/(?:^|,)("(?:[^"]|"")*"|[^,]*)/g)].map(cell => cell[1].replace(/^"|"$/g, '').replaceAll('""', '"')));
    return rows.slice(1).map(row => Object.fromEntries(rows[0].map((name, i) => [name, row[i]])));
}

function textBoxes(page) {
    const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), range = page.createRange(), boxes = [];
    for (let node; (node = walker.nextNode());) {
        if (!node.data.trim() || node.parentElement.closest('title, defs') || !node.parentElement.checkVisibility()) continue;
        range.selectNodeContents(node);
        for (const box of range.getClientRects()) if (box.width > 0) boxes.push({node, box});
    }
    return boxes;
}

function rangeBox(node, start = 0, end = node.length) {
    const range = node.ownerDocument.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return range.getBoundingClientRect();
}

const differ = (values, slack) => Math.max(...values) - Math.min(...values) > slack;

// The bars of one column have one scale, and the figures in one line of a card are level.
function levelFaults(page) {
    const widths = bars => bars.filter(bar => bar?.checkVisibility()).map(bar => bar.getBoundingClientRect().width);
    const faults = differ(widths(all(page, '.tree i')), 1) ? ['the bars of the tree differ in scale'] : [];
    for (const table of all(page, 'table')) {
        const rows = [...table.tBodies[0].rows].slice(0, 40);
        [...rows[0].cells].forEach((cell, i) => {
            if (differ(widths(rows.map(row => row.cells[i].querySelector('.gauge'))), 1)) faults.push(`scales differ: ${cell.dataset.label}`);
        });
        for (const row of rows) {
            const boxes = all(row, 'td[data-label]:not(.text, .bar, :empty)').map(cell => [cell.getBoundingClientRect(), rangeBox(cell.firstChild)]);
            if (boxes.some(([a, one]) => boxes.some(([b, other]) => a.top < b.bottom - 2 && b.top < a.bottom - 2 && differ([one.top, other.top], 1))))
                faults.push('figures are not level');
        }
    }
    return faults;
}

// What follows a name that runs from right to left stands to the right of it.
function directionFaults(page) {
    return all(page, '.finding, li').flatMap(({firstChild: node}) =>
        [...node.data?.matchAll(/([\u0590-\u06ff])[^ \u0590-\u06ff]*: (\d)/dg) ?? []].flatMap(({indices: [, letter, digit]}) => {
            const [name, figure] = [rangeBox(node, ...letter), rangeBox(node, ...digit)];
            return figure.top < name.bottom - 5 && figure.left < name.left ? [`scrambled: ${node.data}`] : [];
        }));
}

// Of thousands of shares, some all over the tree are opened.
function layoutFaults(page, view) {
    const faults = [], branches = all(page, 'details'), step = Math.ceil(branches.length / 40);
    branches.forEach((branch, i) => {
        for (let above = i % step ? null : branch; above; above = above.parentElement.closest('details')) above.open = true;
    });
    const boxes = textBoxes(page).sort((a, b) => a.box.top - b.box.top), width = page.documentElement.clientWidth;
    if (boxes.length < 5) faults.push('no text');
    if (page.documentElement.scrollWidth > width) faults.push('too wide');
    boxes.forEach(({node, box}, i) => {
        const element = node.parentElement, room = element.closest('td, th, svg, .icicle > *, body').getBoundingClientRect();
        if (parseFloat(page.defaultView.getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1) < 11) faults.push(`small: ${node.data}`);
        if (box.left < room.left - 0.5 || box.right > room.right + 0.5 || box.bottom > room.bottom + 1) faults.push(`cut: ${node.data}`);
        if (element.matches('td:first-child a') && node.data.length < 12 && differ([...element.getClientRects()].map(line => line.top), 5)) faults.push(`stacked: ${node.data}`);
        if (/\de[-+]\d/.test(node.data)) faults.push(`exponent: ${node.data}`);
        for (let j = i + 1; j < boxes.length && boxes[j].box.top < box.bottom - 2; j++)
            if (Math.min(box.right, boxes[j].box.right) - Math.max(box.left, boxes[j].box.left) > 0.5) faults.push(`overlap: ${node.data}`);
    });
    if (view === 'print' && !all(page, 'li').every(item => item.checkVisibility())) faults.push('a list is cut short');
    if (view === 'print' && !all(page, 'details[open] > div > figure').every(chart => chart.checkVisibility())) faults.push('an opened chart is missing');
    faults.push(...levelFaults(page), ...directionFaults(page));
    return faults.map(fault => `${view}, ${fault}`);
}

// A figure has three digits, or is whole.
function agrees(shown, value) {
    const digit = Math.min(1, 10 ** (Math.floor(Math.log10(Math.abs(value))) - 2));
    return shown !== undefined && Math.abs(Number(shown.replaceAll(',', '')) - value) <= 0.5001 * digit;
}

function shareFaults(page, rows) {
    const shown = new Map(all(page, '.tree summary, .tree header').map(row => [nameIn(row.firstChild.firstChild), row]));
    const resources = [...new Set(rows.map(row => row.resource))];
    const faults = rows.flatMap(row => {
        const parts = [...shown.get(row.name)?.childNodes ?? []].slice(1).flatMap(part => part.textContent.split('; '));
        const [, used, pledged] = parts[resources.indexOf(row.resource)]?.match(/^([\d,.]*\d)(?: of ([\d,.]*\d))?/) ?? [];
        return agrees(used, +row.executing) && agrees(pledged ?? '0', +row.pledged) ? [] : [`${row.name} has ${used} of ${pledged}`];
    });
    return [...faults, ...tableFaults(page, rows, {Used: 'executing', Pledged: 'pledged', Previous: 'previous', Queued: 'queued', Turn: 'rank'}, resources.length === 1)];
}

// The cells under those headings, against the row of the CSV that begins with the same name.
function tableFaults(page, rows, columns, required = true) {
    const seconds = {seconds: 1, minutes: 60, hours: 3600, days: 86400};
    const cells = all(page, 'td[data-label]:not(:empty)').filter(cell => cell.dataset.label.split(' (')[0] in columns);
    return cells.flatMap(cell => {
        const [heading, unit] = cell.dataset.label.split(/ \(|\)/);
        const name = nameIn(page.createTreeWalker(cell.parentElement, NodeFilter.SHOW_TEXT).nextNode());
        const row = rows.find(row => [name, row.job_id && `${name}_${row.job_id.split('_')[1]}`].includes(Object.values(row)[0]));
        const value = row?.[columns[heading]] / (seconds[unit] ?? 1);
        const clock = cell.textContent.match(/^(\d+):(\d\d):(\d\d)$/);
        if (clock && Math.abs(3600 * clock[1] + 60 * clock[2] + +clock[3] - value) <= 0.5) return [];
        return name === 'observed' || agrees(cell.textContent, unit ? Math.round(1000 * value) / 1000 : value)
            ? [] : [`${name} has ${heading} ${cell.textContent}, not ${value}`];
    }).concat(required && cells.length === 0 ? ['no figures'] : []);
}

const waits = {Mean: 'mean_wait', '95% within': 'p95_wait'};
const figureFaults = {
    report: shareFaults,
    waits: (page, rows) => tableFaults(page, rows, {...waits, Median: 'median_wait', 'Jobs started': 'jobs', 'Still waiting': 'waiting'}),
    budget: (page, rows) => tableFaults(page, rows, {Left: 'remaining', Committed: 'committed'}),
    replay: (page, rows) => tableFaults(page, rows, waits),
    queue: (page, rows) => tableFaults(page, rows, {Priority: 'priority'}),
};

function pageFaults(page) {
    const faults = all(page, '[href]').map(link => link.getAttribute('href'))
        .filter(target => !target.startsWith('#') || !page.getElementById(target.slice(1))).map(target => `link to ${target}`);
    if (all(page, 'script, img, link, [src]').length > 0) faults.push('a name is markup');
    if (new Set(all(page, '[id]').map(element => element.id)).size < all(page, '[id]').length) faults.push('an id is repeated');
    return faults;
}

// The heaviest share of the deepest level, found by its name in the index.
function findingFaults(page, rows) {
    const depth = Math.max(...rows.map(row => +row.depth));
    const {name} = rows.filter(row => +row.depth === depth).reduce((a, b) => +b.executing > +a.executing ? b : a);
    const link = all(page, '.names a').find(link => link.textContent === name);
    const inside = link && page.getElementById(link.getAttribute('href').slice(1));
    const isFound = inside?.previousElementSibling.textContent.startsWith(name) && inside.querySelector('path');
    return isFound ? [] : [`the chart of ${name} is not found`];
}

// Chromium is asked for the document. Firefox has no such option.
function finish(result) {
    if (!window.dump) return;
    dump(result);
    close();
}

onerror = message => finish(`${message}\n`);

// A frame is shown only while it is probed, so that the browser neither lays it out as it loads nor paints it.
const frames = pages.map(({html}) =>
    document.body.appendChild(Object.assign(document.createElement('iframe'), {height: 900, hidden: true, srcdoc: html})));

// Paper must be the last view, since its rules stay.
function show(frame, view, width) {
    const style = frame.contentDocument.querySelector('style');
    if (view === 'print') style.textContent = onPaper(style.textContent);
    Object.assign(frame, {width, hidden: false});
    frame.getBoundingClientRect();
    if (frame.contentWindow.innerWidth !== width) throw new Error(`the frame is not ${width} wide`);
    return frame.contentDocument;
}

// What does not depend on the view.
function contentFaults(page, command, rows) {
    return [...pageFaults(page), ...figureFaults[command]?.(page, rows) ?? [],
            ...(command === 'report' && rows.length > 1000 ? findingFaults(page, rows) : [])];
}

onload = () => {
    const lines = pages.map(({name, command, csv}, i) => {
        const faults = [...contentFaults(show(frames[i], ...views[0]), command, parseCsv(csv)),
                        ...views.flatMap(([view, width]) => layoutFaults(show(frames[i], view, width), view))];
        frames[i].remove();
        return `probed ${name}: ${[...new Set(faults)].slice(0, 8).join(' / ') || 'ok'}`;
    });
    const result = document.documentElement.textContent = `\n${lines.join('\n')}\n`;
    finish(result);
};
