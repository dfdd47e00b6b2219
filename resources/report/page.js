"use strict";

const byId = (id) => document.getElementById(id);
const FINDINGS_AT_FIRST = 16;
const FEW_FINDINGS = 3;
const PAGE_LENGTH = 50;
const MOST_PLACE_CARDS = 8;
const view = { statuses: new Set(), suite: null, findings: FINDINGS_AT_FIRST, page: 0, order: "Status" };
let selected = rows;

function show(id, ...children) {
  byId(id).hidden = children.flat().every((child) => !child);
  byId(id).lastElementChild.replaceWith(html("div", {}, ...children));
}

function factValue(label, text) {
  if (label === "repeat") return html("dd", {}, html("code", {}, text));
  const cited = label === "source" && text.match(/^(.*) <(https:\/\/\S+)>$/);
  if (cited) return html("dd", {}, html("a", { href: cited[2] }, cited[1]));
  if (label === "link" && /^https?:\/\//.test(text)) return html("dd", {}, html("a", { href: text }, text));
  return html("dd", { class: ["kernel", "input", "lanes", "got", "want", "log"].includes(label) ? "mono" : "" }, text);
}

function factList(row, ...more) {
  const [facts] = piece(row.details);
  if (facts.at(-1)?.[0] !== "repeat") facts.push(["repeat", row.place.repeat.replace("assay run CASE", () => `assay run ${row.case.name}`)]);
  let topic; // a line with no label continues the one above
  return html("dl", {}, facts.map(([label, text]) => [html("dt", {}, label), factValue((topic = label || topic), text)]), ...more);
}

const ORDERS = {
  Case: (a, b) => (a.case.name < b.case.name ? -1 : a.case.name > b.case.name ? 1 : a.index - b.index),
  Target: (a, b) => a.index - b.index,
  Status: worseFirst,
  Error: (a, b) => (b.error ?? -1) - (a.error ?? -1),
  Limit: (a, b) => (b.limit ?? -1) - (a.limit ?? -1),
};

function resultTable(list, heading = (title) => title) {
  const number = { class: "number" };
  return html("table", { class: "list" },
    html("tr", {}, Object.keys(ORDERS).map((title, i) => html("th", i > 2 ? number : {}, heading(title)))),
    list.map((row) => html("tr", {}, html("td", {}, linkTo(row)), html("td", {}, row.place.name),
      html("td", {}, badge(row.status)), html("td", number, short(row.error, 4)),
      html("td", number, short(row.limit)))));
}

function resultDetails(row) {
  const [, inputs, exhaustive, log] = piece(row.details);
  const figure = (caption, plot) => plot && html("figure", {}, html("figcaption", {}, caption), plot);
  return [
    html("div", { class: "row" }, badge(row.status), html("span", { class: "title" }, row.case.name),
      html("span", { class: "soft" }, row.place.name,
        inputs > 0 && ` · ${exhaustive ? "all " : ""}${counted(inputs, "input")}`)),
    row.plot !== null && html("div", { class: "plots" },
      figure("Worst error over the input range", rangePlot(row, 660, 230)),
      figure("Histogram of errors", histogramPlot(row, 440, 230))),
    factList(row),
    log && html("pre", {}, String(log)),
  ];
}

function openResult(row) {
  const { suite, operation, type } = row.case;
  const related = rows.filter((other) => other !== row && other.case.operation === operation &&
    other.case.suite === suite && other.case.type === type).sort(worseFirst);
  const dialog = byId("dialog");
  dialog.replaceChildren(html("div", {},
    html("button", { class: "close", onclick: () => dialog.close() }, "Close"), resultDetails(row),
    related.length > 0 && [html("h2", {}, "The same function, built or run in other ways"),
      html("div", { class: "scroll" }, resultTable(related.slice(0, PAGE_LENGTH))),
      related.length > PAGE_LENGTH && note(`And ${count(related.length - PAGE_LENGTH)} more.`)]));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  history.replaceState(null, "", `#result=${row.index}`);
}

function findingCard([leader, ...others]) {
  const { impact, known, matters } = run.groups[leader.cause];
  const prefix = `${leader.case.name}.`;
  const shortName = (row) => (row.case === leader.case ? row.place.name
    : row.case.name.startsWith(prefix) ? row.case.name.slice(prefix.length - 1) : row.case.name);
  const also = others.length > 0 && [html("dt", {}, "also"),
    html("dd", {}, others.slice(0, 12).map((row) => linkTo(row, shortName(row))),
      others.length > 12 && `and ${count(others.length - 12)} more`)];
  const tone = known ? "known" : leader.status.tone;
  const heading = html("span", { class: "row" }, html("span", { class: "badge" }, known ? "Known" : leader.status.name),
    html("b", {}, impact), linkTo(leader), others.length > 0 && `+${count(others.length)}`,
    html("span", { class: "soft" }, leader.place.name, known && ` · ${known}`));
  return html("article", { class: `card finding ${tone}` },
    html("details", matters || run.groups.length <= FEW_FINDINGS ? { open: "" } : {}, html("summary", {}, heading),
      html("div", { class: "split" }, factList(leader, also),
        leader.plot !== null && shareOf(leader) > 1 && rangePlot(leader, 400, 150))));
}

function showFindings() {
  const causes = new Map();
  for (const row of selected) if (row.cause !== null) collect(causes, row.cause, row);
  const leads = (row) => row.case.name === run.groups[row.cause].leader;
  const groups = [...causes.values()].map((group) => group.sort((a, b) => leads(b) - leads(a) || simplerFirst(a, b)))
    .sort(([a], [b]) => a.cause - b.cause);
  const left = groups.length - view.findings;
  const more = () => { view.findings += PAGE_LENGTH; showFindings(); };
  show("findings",
    note(groups.length > 0 ? `${counted(groups.length, "likely cause")}: new before known, and then by impact.`
      : selected.length < rows.length || run.filtered ? "None among the filtered results." : "None."),
    groups.slice(0, view.findings).map(findingCard),
    left > 0 && html("button", { onclick: more }, `Show more (${count(left)} left)`));
}

function showMatrix() {
  const suites = new Map();
  for (const row of selected) collect(suites, row.case.suite, row);
  if (suites.size === 0) return show("matrix");
  const measured = (name) => suites.get(name).filter((row) => shareOf(row) > 0).length;
  const suite = suites.has(view.suite) ? view.suite
    : firstBy((a, b) => measured(b) - measured(a), [...suites.keys()]);
  const tabs = [...suites.keys()].slice(0, 12).map((name) => html("button", { "aria-pressed": name === suite,
    onclick: () => { view.suite = name; showMatrix(); } }, name));
  show("matrix", html("div", { class: "row" }, tabs),
    note(`Error / limit, ${suites.get(suite).some((row) => row.place.library) ? "as a ratio" : "in ULP"}, of the ` +
      "worst case in each cell. Darker is nearer the limit. Select a cell for its plots."),
    matrix(suites.get(suite), byId("notices").clientWidth - 32));
}

function showFunction() {
  const functions = new Map();
  for (const row of selected) {
    if (row.plot !== null) collect(functions, `${row.case.suite}.${row.case.operation}.${row.case.type}`, row);
  }
  if (functions.size === 0) return show("function");
  const worst = new Map([...functions].map(([name, list]) => [firstBy(worseFirst, list), name]));
  const offered = [...worst.keys()].sort(worseFirst).slice(0, 2000);
  const card = html("div", { class: "card" }, resultDetails(offered[0]));
  const menu = html("select", { "aria-label": "Function",
    onchange: () => card.replaceChildren(html("div", {}, resultDetails(rows[menu.value]))) },
  [...offered].sort(ORDERS.Case).map((row) => html("option", { value: row.index }, worst.get(row))));
  menu.value = offered[0].index;
  show("function", html("p", {}, menu), card);
}

function showSizes() {
  const suites = new Map();
  for (const row of selected) if (row.size >= 1 && row.error !== null) collect(suites, row.case.suite, row);
  show("sizes", ...[...suites].flatMap(([suite, points]) => [html("h3", {}, suite), sizePlot(points)]));
}

function showResults(sorted = [...selected].sort(ORDERS[view.order])) {
  const first = view.page * PAGE_LENGTH;
  const turn = (text, step, possible) => possible &&
    html("button", { onclick: () => { view.page += step; showResults(sorted); } }, text);
  const heading = (title) => html("button", { class: "link",
    onclick: () => { Object.assign(view, { order: title, page: 0 }); showResults(); } },
  title, title === view.order && " ▾");
  const page = sorted.slice(first, first + PAGE_LENGTH);
  show("results", html("div", { class: "card scroll" }, resultTable(page, heading),
    html("div", { class: "row" },
      html("span", { class: "soft", id: "shown" },
        page.length > 0 ? `${count(first + 1)} to ${count(first + page.length)} of ${count(sorted.length)}` : "No result matches."),
      turn("Previous", -1, first > 0), turn("Next", 1, first + PAGE_LENGTH < sorted.length))));
}

/** Every word must be found in the name; * stands for any text. */
function nameFilter(typed) {
  const words = typed.split(/\s+/).filter(Boolean).map((word) =>
    new RegExp(word.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*"), "i"));
  return (name) => words.every((word) => word.test(name));
}

function applyFilters() {
  const matches = nameFilter(byId("search").value);
  for (const each of cases) each.selected = matches(each.name);
  const place = run.places[byId("place").value];
  selected = rows.filter((row) => row.case.selected && (!place || row.place === place) &&
    (view.statuses.size === 0 || view.statuses.has(row.status)));
  Object.assign(view, { findings: FINDINGS_AT_FIRST, page: 0 });
  showFindings();
  showMatrix();
  showFunction();
  showSizes();
  showResults();
}

function placeCard(place) {
  const present = statusesByGravity.filter((status) => place.counts.has(status));
  return html("div", { class: "card" }, html("b", {}, place.name),
    html("span", { class: "soft" }, [place.device, place.host].filter(Boolean).join(" · ")),
    html("span", { class: "soft" }, place.versions),
    html("div", { class: "bar" }, present.map((status) =>
      html("i", { class: status.tone, style: `flex:${place.counts.get(status)}` }))),
    html("div", { class: "row" }, present.map((status) =>
      html("span", { class: `toned ${status.tone}` }, `${count(place.counts.get(status))} ${status.name}`))));
}

function showOverview() {
  const findings = run.places.reduce((sum, place) => sum + place.findings, 0);
  const results = rows.filter((row) => row.status.name !== "Missing");
  const judged = results.some((row) => row.status.name !== "Skip");
  const incomplete = run.gaps.length > 0 || results.length < rows.length;
  const sentences = run.answer.length > 0 && findings > 0 && run.answer.at(-1).match(/^(.* of failure)[:;] (.*)$/);
  const verdict = (sentences ? sentences[1] : findings > 0 ? counted(findings, "finding") : judged ? "No findings" : "Nothing judged") +
    (incomplete ? ", incomplete" : "") + (run.filtered ? ", filtered" : "");
  document.title = `assay: ${verdict}`;
  const tone = findings > 0 ? "bad" : incomplete || run.filtered || !judged ? "warn" : "good";
  fill(byId("verdict"), {}, [html("span", { class: `toned ${tone}` }, verdict), html("small", {},
    ` in ${counted(results.length, "result")} from ${counted(new Set(run.places.map((place) => place.target)).size, "target")}`)]);
  byId("answer").textContent = run.answer.join(" ");
  byId("setup").textContent = [run.assay, `${run.tier} tier`, `seed ${run.seed}`,
    run.started.replace("T", " ").replace("Z", " UTC")].filter(Boolean).join(" · ");
  const places = [...run.places].sort((a, b) => b.findings - a.findings);
  const more = html("button", { onclick: () => more.replaceWith(...places.slice(MOST_PLACE_CARDS).map(placeCard)) },
    `Show ${count(places.length - MOST_PLACE_CARDS)} more`);
  fill(byId("places"), {}, [places.slice(0, MOST_PLACE_CARDS).map(placeCard), places.length > MOST_PLACE_CARDS && more]);
}

function showNotices() {
  const notice = (tone, label, text, lines = []) => html("div", { class: `card finding ${tone}` },
    html("span", { class: "badge" }, label), " ", text, lines.map((line) => html("div", { class: "soft" }, line)));
  const notices = [...run.gaps.map((gap) => ["bad", "Missing", gap]),
    ...run.outliers.map((outlier) => [outlier.finding ? "bad" : "warn", "Outlier", outlier.headline,
      [...outlier.versions ?? [], ...outlier.examples ?? []]])];
  fill(byId("notices"), {}, [notices.slice(0, 5).map((each) => notice(...each)),
    notices.length > 5 && html("details", {}, html("summary", {}, `${count(notices.length - 5)} more`),
      notices.slice(5).map((each) => notice(...each)))]);
}

function statusChip(status) {
  const chip = html("button", { class: `toned ${status.tone}`, "aria-pressed": false, onclick: () => {
    if (!view.statuses.delete(status)) view.statuses.add(status);
    chip.setAttribute("aria-pressed", view.statuses.has(status));
    applyFilters();
  } }, `${status.name} ${count(totals.get(status))}`);
  return chip;
}

function wireControls() {
  const root = document.documentElement.dataset;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.onchange = () => { root.theme = prefersDark.matches ? "dark" : "light"; };
  prefersDark.onchange();
  byId("theme").onclick = () => { root.theme = root.theme === "dark" ? "light" : "dark"; };
  fill(byId("place"), { onchange: applyFilters }, [html("option", { value: -1 }, "All targets"),
    run.places.map((place) => html("option", { value: place.index }, place.name))]);
  fill(byId("statuses"), {}, statusesByGravity.filter((status) => totals.has(status)).map(statusChip));
  let typing;
  byId("search").oninput = () => { clearTimeout(typing); typing = setTimeout(applyFilters, 120); };
  const dialog = byId("dialog");
  dialog.onclick = (event) => { if (event.target === dialog) dialog.close(); };
  dialog.onclose = () => history.replaceState(null, "", location.href.split("#")[0]);
}

showOverview();
showNotices();
wireControls();
applyFilters();
const linked = rows[location.hash.match(/^#result=(\d+)$/)?.[1]];
if (linked) openResult(linked);
