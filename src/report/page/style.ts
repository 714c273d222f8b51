export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1b1f24; --soft: #57606a; --rule: #d8dee4; --tint: #f4f6f8; --link: #0a62a8; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #14171b; --ink: #e6e9ed; --soft: #a3acb7; --rule: #333a43; --tint: #1e2329; --link: #6db8f2; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 66rem; background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8rem; line-height: 1.2; }
h2 { margin: 2.5rem 0 0.5rem; padding-top: 1rem; border-top: 1px solid var(--rule); font-size: 1.3rem; break-after: avoid; }
h3 { margin: 0; font-size: 1rem; }
p, dl { max-width: 48rem; }
section > p { break-after: avoid; }
.kind, .target, figcaption, dt, .pager { color: var(--soft); }
.kind, .target { margin: 0.2rem 0; }
.answer { margin: 1rem 0; padding: 0.2rem 1rem; border-left: 4px solid #d55e00; background: var(--tint); font-size: 1.1rem; }
.answer p { margin: 0.7rem 0; max-width: none; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 23rem), 1fr)); gap: 1.8rem 2.5rem; margin-top: 1.2rem; }
figure { margin: 0; break-inside: avoid; }
figure header { display: flex; justify-content: space-between; align-items: baseline; gap: 1rem; }
figure svg { width: 100%; }
figcaption { font-size: 0.875rem; }
button { padding: 0.2rem 0; border: 0; background: none; color: var(--link); font: inherit; cursor: pointer; white-space: nowrap; }
button:disabled { color: var(--soft); cursor: default; }
figure button { font-size: 0.8rem; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.25rem 0.45rem; border-bottom: 1px solid var(--rule); text-align: right; }
th:first-child, td:first-child { text-align: left; }
th button { font-weight: 600; white-space: normal; overflow-wrap: normal; text-align: inherit; }
th { vertical-align: bottom; }
th[aria-sort="ascending"] button::after { content: " ▲"; }
th[aria-sort="descending"] button::after { content: " ▼"; }
.pager { display: flex; gap: 1rem; align-items: baseline; font-size: 0.9rem; }
dd { margin: 0 0 0.7rem; }
pre { margin: 0; padding: 0.7rem; background: var(--tint); font-size: 0.85rem; white-space: pre-wrap; }
code { font-size: 0.9em; white-space: nowrap; }
pre span { display: inline-block; }
.printed { display: none; }
@media print {
  .printed { display: block; }
  body { padding: 0; font-size: 12px; }
  figure button, .pager button { display: none; }
  .figures { grid-template-columns: 1fr 1fr; }
  table { font-size: 8px; }
}
`;
