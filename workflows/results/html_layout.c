#include "workflows/results/html_page.h"

/* clang-format off */
const char *const html_body[] = {
    "<header>",
    "<h1>lockstep</h1><p id='headline'></p>",
    "<label>Theme <select id='theme'><option value=''>system<option>light<option>dark</select></label>",
    "</header>",
    "<noscript><p>This report needs JavaScript. If a CI server's viewer blocks it, download the file.</p></noscript>",
    "<main>",
    "<section id='summary' class='summary' aria-label='Summary'></section>",
    "<section aria-label='Verdicts'>",
    "<div class='controls'>",
    "<fieldset id='verdicts' aria-label='Verdicts to show'></fieldset>",
    "<label>Pass <select id='pass'><option value=''>all</select></label>",
    "<label class='search'>Search <input id='search' type='search' autocomplete='off'",
    " placeholder='function, file or reason'></label>",
    "<label>Diffs <select id='layout'><option value='split'>side by side",
    "<option value='unified'>unified</select></label>",
    "</div>",
    "<p id='count' class='faint' role='status'></p>",
    "<div id='rows'></div>",
    "<button id='more' hidden>Show more</button>",
    "</section>",
    "</main>",
    "<footer class='faint'><span id='version'></span> Keys: <kbd>/</kbd> searches, <kbd>j</kbd> and <kbd>k</kbd>",
    "move between rows, <kbd>Enter</kbd> opens one.</footer>",
    NULL,
};

const char *const html_style[] = {
VERBATIM(
    :root {
        color-scheme: light dark;
        --text: light-dark(#1c2128, #e3e8ee);
        --faint: light-dark(#57606a, #9aa5b1);
        --page: light-dark(#ffffff, #14181d);
        --panel: light-dark(#f4f6f8, #1d232a);
        --line: light-dark(#d3d9df, #363f49);
        --good: light-dark(#146c2e, #62d084);
        --doubt: light-dark(#855a00, #e6b84c);
        --bad: light-dark(#c01c28, #ff8a85);
        --focus: light-dark(#0b5fcc, #74b3ff);
        --removed: light-dark(#ffe9e8, #44222a);
        --added: light-dark(#dff7e5, #17382a);
        --mono: ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace;
    }
    :root[data-theme=light] { color-scheme: light; }
    :root[data-theme=dark] { color-scheme: dark; }
    * { box-sizing: border-box; }
    body { max-width: 96rem; margin: 0 auto; padding: 1rem 1.5rem; color: var(--text); background: var(--page);
           font: 14px/1.45 system-ui, sans-serif; }
    header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1rem; }
    header p { flex: 1 1 16rem; font-size: 1.05rem; }
    h1 { margin: 0; font-size: 1.4rem; }
    footer { margin-top: 2rem; }
    input, select, button { font: inherit; }
    select { max-width: 16rem; }
    kbd { padding: 0 .3em; border: 1px solid var(--line); border-radius: 3px; }
    :focus-visible { outline: 2px solid var(--focus); outline-offset: -1px; }
    summary { cursor: pointer; }
    table { border-collapse: collapse; }
    .strong { font-weight: 600; }
    .faint { color: var(--faint); }
    .good { color: var(--good); font-weight: 600; }
    .doubt { color: var(--doubt); font-weight: 600; }
    .bad { color: var(--bad); font-weight: 600; }
),
VERBATIM(
    .summary { display: flex; flex-wrap: wrap; align-items: flex-start; gap: .75rem; margin-bottom: 1rem; }
    .summary details { flex: 1 1 32rem; min-width: 0; padding: .5rem .75rem; border-radius: 6px; background: var(--panel); }
    .summary summary { font-weight: 600; }
    .summary div { max-height: 13rem; overflow: auto; }
    .summary table { width: 100%; }
    .summary th { position: sticky; top: 0; color: var(--faint); background: var(--panel); font-weight: 400; }
    .summary th, .summary td { padding: .1rem .5rem; text-align: left; vertical-align: top; }
    .summary td.l { min-width: 6rem; overflow-wrap: anywhere; }
    .summary .r { width: 1%; text-align: right; font-variant-numeric: tabular-nums; }
    .controls { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: center;
                gap: .5rem 1.25rem; padding: .6rem 0; border-bottom: 1px solid var(--line); background: var(--page); }
    .controls fieldset { display: flex; flex-wrap: wrap; gap: .25rem 1rem; margin: 0; padding: 0; border: 0; }
    .controls label { display: flex; align-items: center; gap: .35rem; white-space: nowrap; }
    .search, .search input { flex: 1 1 14rem; min-width: 0; }
    .row { border-top: 1px solid var(--line); }
    .row > summary { display: grid; grid-template-columns: 1em 4.5rem minmax(0, 3fr) minmax(0, 2fr) minmax(0, 5fr);
                     gap: 0 .75rem; padding: .3rem .25rem; scroll-margin-top: 7rem; }
    .row > summary:hover, .row[open] > summary { background: var(--panel); }
    .row > summary::before { content: "+" / ""; color: var(--faint); }
    .row[open] > summary::before { content: "-" / ""; }
    .row > summary > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .row[open] > summary > span { overflow-wrap: anywhere; white-space: normal; }
    .name { font-family: var(--mono); font-size: 13px; }
    .tag { margin-right: .5em; padding: 0 .5em; border: 1px solid var(--line); border-radius: 1em; color: var(--faint); }
    .inside { padding: 0 .25rem 1rem 2rem; overflow-wrap: anywhere; }
    .inside p { margin: .5rem 0; }
    .inside pre, .diff { font: 12.5px/1.5 var(--mono); }
    .inside pre { margin: .5rem 0; padding: .5rem 0; overflow-x: auto; border-radius: 6px; background: var(--panel); }
    .diff { width: 100%; table-layout: fixed; border: 1px solid var(--line); }
    .diff th { padding: .15rem .5rem; color: var(--faint); background: var(--panel); font-weight: 400; text-align: left; }
    .diff td { padding: 0 .5rem; white-space: pre-wrap; vertical-align: top; }
    .diff td + td { border-left: 1px solid var(--line); }
    .removed { background: var(--removed); }
    .added { background: var(--added); }
    .diff mark { color: inherit; background: color-mix(in srgb, currentColor 16%, transparent); font-weight: 700; }
    .gap { color: var(--faint); background: var(--panel); text-align: center; }
    button { margin-top: .75rem; padding: .3rem 1rem; }
    @media (max-width: 48rem) {
        body { padding: .5rem; }
        .controls { position: static; }
        .row > summary { grid-template-columns: 1em 4.5rem minmax(0, 1fr); }
        .row > summary > span:nth-child(n+3) { grid-column: 3; }
        .inside { padding-left: .25rem; }
    }
),
    NULL,
};
/* clang-format on */
