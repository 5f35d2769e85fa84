// Search, sort and open a working list. Text reaches the page only as text nodes.
"use strict";

const PAGE_ROWS = 100;
const REASONS_A_SIDE = 5;
const MOST_PRINTED = 2000;
const DATE_LENGTH = 10;

const byId = (id) => document.getElementById(id);
const { idColumn, columns, flagged, wordings, cards } = JSON.parse(byId("data").textContent);
const tableColumns = columns.filter((column) => column.heading);
const everyRow = columns[0].texts.map((_, row) => row);
const collator = new Intl.Collator(undefined, { numeric: true });
const state = { order: everyRow, matches: everyRow, shown: 0, searchTexts: null };

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

function reasonsOf(row) {
  return (cards.index[row] ?? []).map((index, position) => ({
    text: wordings[index],
    weight: cards.weight[row][position],
  }));
}

function tableRow(row) {
  const cells = tableColumns.map((column, index) =>
    index === idColumn
      ? element("th", element("button", column.texts[row], { onclick: () => openCard(row) }), { scope: "row" })
      : element("td", column.texts[row], { className: column.texts[row].length <= DATE_LENGTH ? "short" : "" }),
  );
  const reason = reasonsOf(row).find((each) => each.weight > 0);
  cells.push(element("td", reason?.text ?? "", { className: "wide" }));
  return element("tr", cells, { className: flagged?.[row] ? "chosen" : "" });
}

function showRows(count) {
  const added = state.matches.slice(state.shown, count).map(tableRow);
  byId("rows").append(...added);
  state.shown += added.length;
  const [shown, total] = [state.shown, state.matches.length].map((each) => each.toLocaleString());
  const none = everyRow.length ? "Nothing matches." : "The list is empty.";
  byId("shown").textContent = state.shown ? `Showing ${shown} of ${total}.` : none;
  byId("more").hidden = state.shown === state.matches.length;
  return added;
}

function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function searchText(row) {
  const texts = [...columns.map((column) => column.texts[row]), ...reasonsOf(row).map((each) => each.text)];
  return plain(texts.join("\n"));
}

function filter() {
  const terms = plain(byId("search").value).split(/\s+/).filter(Boolean);
  const onlyFlagged = byId("only-flagged")?.checked;
  if (terms.length) state.searchTexts ??= everyRow.map(searchText);
  state.matches = state.order.filter(
    (row) => (!onlyFlagged || flagged[row]) && terms.every((term) => state.searchTexts[row].includes(term)),
  );
  // Someone who types a whole id wants that row, not the others that hold the same digits.
  const exact = state.matches.findIndex((row) => plain(columns[idColumn].texts[row]) === terms.join(" "));
  if (exact > 0) state.matches.unshift(...state.matches.splice(exact, 1));
  state.shown = 0;
  byId("rows").replaceChildren();
  showRows(PAGE_ROWS);
}

function sortBy({ texts, numbers }, header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  // Missing numbers come last either way.
  const compare = numbers
    ? (a, b) => (numbers[a] === null) - (numbers[b] === null) || sign * (numbers[a] - numbers[b])
    : (a, b) => sign * collator.compare(texts[a], texts[b]);
  state.order = [...everyRow].sort(compare);
  filter();
}

function openCard(row) {
  const pair = (term, column) => [element("dt", term), element("dd", column.texts[row])];
  byId("card-title").textContent = columns[idColumn].texts[row];
  Object.assign(byId("card-caution"), { textContent: cards.caution[row], hidden: !cards.caution[row] });
  byId("card-tiles").replaceChildren(
    ...tableColumns
      .filter((_, index) => index !== idColumn)
      .map((column) => element("div", pair(column.heading, column))),
  );
  byId("card-facts").replaceChildren(
    ...columns.filter((column) => !column.heading).flatMap((column) => pair(column.description, column)),
  );
  fillReasons(reasonsOf(row));
  // Nothing counts against a flag that did not come from the score.
  byId("card-against").parentElement.hidden = Boolean(cards.caution[row]);
  fillRule(cards.rule[row], cards.precision[row]);
  fillHistory(cards.days[row] ?? [], cards.scores[row]);
  byId("card").showModal();
  byId("card").scrollTop = 0;
}

function fillReasons(reasons) {
  byId("card-reasons").hidden = !reasons.length;
  for (const [side, sign] of [["for", 1], ["against", -1]]) {
    const items = reasons
      .filter(({ weight }) => sign * weight > 0)
      .slice(0, REASONS_A_SIDE)
      .map(({ text, weight }) =>
        element("li", [text, element("span", "", { className: `bar ${side}`, style: `width: ${sign * weight}%` })]),
      );
    byId(`card-${side}`).replaceChildren(...(items.length ? items : [element("li", "Nothing of note.")]));
  }
}

function fillRule(rule, precision) {
  const section = byId("card-rule");
  section.hidden = rule === null;
  section.querySelector("p").textContent = rule
    ? `When all of these hold, the model flags ${precision}% of cases. ` +
      "That describes the model, not what will happen."
    : "No short rule explains this result reliably. Go by the reasons above.";
  const conditions = rule ? rule.split(" AND ") : [];
  section.querySelector("ul").replaceChildren(...conditions.map((each) => element("li", each)));
}

function fillHistory(days, scores) {
  const section = byId("card-history");
  section.hidden = !days.length;
  const across = (day) => (400 * (day - days[0])) / (days.at(-1) - days[0] || 1);
  const points = days.map((day, index) => `${across(day)},${80 * (1 - scores[index])}`);
  section.querySelector("polyline").setAttribute("points", points.join(" "));
  section.querySelector("svg").style.display = days.length > 1 ? "" : "none";
  const dated = days.map(
    (day, index) => `${new Date(day * 864e5).toISOString().slice(0, 10)}: ${Math.round(100 * scores[index])}%`,
  );
  section.querySelector("p").textContent = days.length > 1 ? dated.join(" · ") : "This is the first score.";
}

document.querySelectorAll(".working thead button").forEach((button, index) => {
  button.onclick = () => sortBy(tableColumns[index], button.parentElement);
});
document.querySelector(".controls").oninput = filter;
byId("more").onclick = () => showRows(state.shown + 5 * PAGE_ROWS)[0].querySelector("button").focus();
addEventListener("beforeprint", () => byId("card").open || showRows(MOST_PRINTED));
filter();
