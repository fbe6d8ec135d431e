#include "workflows/results/html_page.h"

/* clang-format off */
const char *const html_script[] = {
VERBATIM(
    "use strict";
    const byId = id => document.getElementById(id);
    const data = JSON.parse(byId("data").textContent), texts = data.texts;
    const Row = {verdict: 0, name: 1, pass: 2, place: 3, detail: 4, tags: 5, diff: 6, body: 7, step: 8, seconds: 9, fails: 10};
    const STYLES = ["", "strong", "faint", "good", "doubt", "bad"]; /* as enum Style has them */
    const VERDICTS = {invalid: "bad", unknown: "doubt", bounded: "doubt", valid: "good",
                      failed: "bad", broken: "bad", skipped: "faint", passed: "good"};
    const PAGE = 200, TABLE_ROWS = 500;
    const show = number => number.toLocaleString("en");
    const counted = (number, noun) => show(number) + " " + noun + (number === 1 ? "" : "s");

    function add(parent, tag, className, text) {
        const element = parent.appendChild(document.createElement(tag));
        if (className) element.className = className;
        if (text !== undefined) element.textContent = text;
        return element;
    }

    function countBy(column) {
        const counts = new Map();
        for (const row of data.rows) counts.set(texts[row[column]], (counts.get(texts[row[column]]) || 0) + 1);
        return counts;
    }

    function addSummary({title, alignments, rows}) {
        const panel = add(byId("summary"), "details"), frame = document.createElement("div");
        panel.open = true;
        add(panel, "summary", "", title);
        const table = add(panel.appendChild(frame), "table");
        rows.slice(0, TABLE_ROWS + 1).forEach((cells, index) => {
            const line = add(table, "tr");
            cells.forEach((cell, column) =>
                add(line, index ? "td" : "th", alignments[column] + (cell === "0" ? " faint" : ""), cell));
        });
        if (rows.length > TABLE_ROWS + 1) add(frame, "p", "faint", "and " + show(rows.length - TABLE_ROWS - 1) + " more");
    }
),
VERBATIM(
    /* Marks the words in which a line differs from the one that it replaces. */
    function addChange(line, sign, text, other) {
        const cell = add(line, "td", text === undefined ? "" : sign === "-" ? "removed" : "added");
        if (text === undefined) return;
        const words = text.split(" "), others = other === undefined ? words : other.split(" ");
        const most = Math.min(words.length, others.length);
        let head = 0, tail = 0;
        while (head < most && words[head] === others[head]) head++;
        while (head + tail < most && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
        const start = words.slice(0, head).join(" ").length + (head ? 1 : 0);
        const changed = words.slice(head, words.length - tail).join(" ");
        cell.append(sign + text.slice(0, start));
        if (changed) add(cell, "mark", "", changed);
        cell.append(text.slice(start + changed.length));
    }

    /* diff.h describes the text. */
    function addDiff(parent, diff) {
        const isSplit = byId("layout").value === "split", table = add(parent, "table", "diff"), head = add(table, "tr");
        for (const title of isSplit ? ["source", "target"] : ["- source, + target"]) add(head, "th", "", title);
        let removed = [], added = [];
        for (const entry of diff.split("\n")) {
            const text = entry.slice(1);
            if (entry[0] === "-" || entry[0] === "+") {
                (entry[0] === "-" ? removed : added).push(text);
                continue;
            }
            const defined = line => line.slice(0, line.indexOf(" = ") + 1);
            const partner = (lines, others, index) => others.find(other => defined(other) && defined(other) === defined(lines[index] || "")) ||
                (lines.length === others.length ? others[index] : undefined);
            const addRemoved = (line, index) => addChange(line, "-", removed[index], partner(removed, added, index));
            const addAdded = (line, index) => addChange(line, "+", added[index], partner(added, removed, index));
            if (isSplit) {
                for (let index = 0; index < Math.max(removed.length, added.length); index++) {
                    const line = add(table, "tr");
                    addRemoved(line, index);
                    addAdded(line, index);
                }
            } else {
                removed.forEach((_, index) => addRemoved(add(table, "tr"), index));
                added.forEach((_, index) => addAdded(add(table, "tr"), index));
            }
            removed = [];
            added = [];
            if (entry[0] === "@") add(add(table, "tr"), "td", "gap", text).colSpan = isSplit ? 2 : 1;
            if (entry[0] !== " ") continue;
            const sides = text.split("\t"), line = add(table, "tr");
            if (isSplit) add(line, "td", "", " " + sides[0]);
            add(line, "td", "", " " + sides.at(-1));
        }
    }
),
VERBATIM(
    function fill(element) {
        const row = element.row, body = data.bodies[row[Row.body]];
        element.querySelector(".inside")?.remove();
        if (!element.open) return;
        const inside = add(element, "div", "inside");
        add(inside, "p", "faint", [texts[row[Row.place]], row[Row.seconds].toFixed(3) + " s",
                                   row[Row.fails] ? "fails the run" : ""].filter(Boolean).join("; "));
        const listing = body.length ? add(inside, "pre") : null;
        for (let i = 0; i < body.length; i += 2) add(listing, "span", STYLES[body[i]], body[i + 1]);
        if (row[Row.diff]) addDiff(inside, texts[row[Row.diff]]);
    }

    function addRow(row) {
        const element = add(byId("rows"), "details", "row"), line = add(element, "summary");
        const verdict = texts[row[Row.verdict]], pass = texts[row[Row.pass]];
        element.row = row;
        element.addEventListener("toggle", () => fill(element));
        add(line, "span", VERDICTS[verdict], verdict);
        add(line, "span", "name", texts[row[Row.name]]);
        add(line, "span", "", pass ? pass + ", step " + row[Row.step] : texts[row[Row.place]]);
        const detail = add(line, "span");
        if (row[Row.tags]) add(detail, "span", "tag", texts[row[Row.tags]]);
        detail.append(texts[row[Row.detail]]);
    }

    let chosen = [], lowered = null;

    function showMore() {
        const before = byId("rows").childElementCount;
        chosen.slice(before, before + PAGE).forEach(addRow);
        const shown = byId("rows").childElementCount;
        byId("more").hidden = shown === chosen.length;
        byId("count").textContent = !chosen.length ? "Nothing matches." :
            counted(chosen.length, "row") + (shown < chosen.length ? ", of which the first " + show(shown) + " are shown" : "");
        return byId("rows").children[before];
    }

    function filter() {
        const wanted = new Set([...byId("verdicts").querySelectorAll(":checked")].map(box => box.value));
        const pass = byId("pass").value, words = byId("search").value.toLowerCase().split(" ").filter(Boolean);
        const columns = [Row.name, Row.pass, Row.place, Row.detail, Row.tags];
        if (words.length && !lowered) lowered = texts.map(text => text.toLowerCase());
        chosen = data.rows.filter(row => wanted.has(texts[row[Row.verdict]]) && (!pass || texts[row[Row.pass]] === pass) &&
            words.every(word => columns.some(column => lowered[row[column]].includes(word))));
        byId("rows").replaceChildren();
        showMore();
    }

    function onKey(event) {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const isTyping = event.target.matches("select, [type=search]"), row = event.target.closest(".row");
        let next = null;
        if (isTyping && event.key === "Enter" && event.target === byId("search")) next = byId("rows").firstChild;
        else if (isTyping) return;
        else if (event.key === "/") next = byId("search");
        else if (event.key === "j") next = row ? row.nextSibling || showMore() : byId("rows").firstChild;
        else if (event.key === "k") next = row?.previousSibling;
        if (!next) return;
        event.preventDefault();
        (next.firstChild || next).focus();
    }
),
VERBATIM(
    const counts = countBy(Row.verdict), failing = data.rows.filter(row => row[Row.fails]).length;
    const present = Object.keys(VERDICTS).filter(verdict => counts.has(verdict));
    const tally = present.map(verdict => show(counts.get(verdict)) + " " + verdict).join(", ") || "nothing was checked";
    document.title = "lockstep: " + tally;
    add(byId("headline"), "span", failing ? "bad" : "good",
        failing ? counted(failing, "result") + (failing === 1 ? " fails" : " fail") + " the run" : "Nothing fails the run");
    byId("headline").append(": " + tally);
    byId("version").textContent = "lockstep " + (data.about.version || "") + ".";
    data.summary.forEach(addSummary);
    for (const verdict of present) {
        const label = add(byId("verdicts"), "label");
        Object.assign(add(label, "input"), {type: "checkbox", value: verdict, checked: true});
        add(label, "span", VERDICTS[verdict], verdict);
        add(label, "span", "faint", show(counts.get(verdict)));
    }
    for (const pass of [...countBy(Row.pass).keys()].filter(Boolean).sort()) add(byId("pass"), "option", "", pass).value = pass;
    if (innerWidth < 900) byId("layout").value = "unified";

    for (const id of ["verdicts", "pass", "search"]) byId(id).addEventListener("input", filter);
    byId("layout").addEventListener("input", () => document.querySelectorAll(".row[open]").forEach(fill));
    byId("theme").addEventListener("input", () => document.documentElement.dataset.theme = byId("theme").value);
    byId("more").addEventListener("click", () => showMore().firstChild.focus());
    document.addEventListener("keydown", onKey);
    filter();
    if (failing) {
        byId("rows").firstChild.open = true;
        fill(byId("rows").firstChild);
    }
),
    NULL,
};
/* clang-format on */
