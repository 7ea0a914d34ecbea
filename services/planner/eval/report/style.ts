import { markup } from "./markup.ts";

/** The two policies' colours stay apart under colour blindness, and each series also has its own shape. */
export const style = markup`
:root { color-scheme: light dark; --page: #fff; --panel: #f4f6f8; --ink: #1a2028; --soft: #566070; --rule: #d9dee5;
  --gain: #0b63c4; --confidence: #b45309; --good: #11703a; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --panel: #1c222b; --ink: #e6eaf0; --soft: #a0aab8; --rule: #333c49;
    --gain: #6cb2ff; --confidence: #f5a94e; --good: #62d28c; --bad: #ff8d85; }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: break-word; }
h1 { font-size: 1.75rem; line-height: 1.2; }
h2 { font-size: 1.2rem; margin: 2.5rem 0 0.25rem; }
.note, figcaption { color: var(--soft); font-size: 0.9rem; margin: 0 0 0.75rem; max-width: 48rem; }
.answer { background: var(--panel); border-left: 0.3rem solid var(--soft); border-radius: 0.3rem; padding: 0.25rem 1.25rem; }
.answer p { font-size: 1.2rem; font-weight: 600; }
.answer.yes { border-color: var(--good); }
.answer.probably { border-color: var(--gain); }
.answer.no { border-color: var(--bad); }
ul { padding-left: 1.25rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.4rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { color: var(--soft); border-bottom-width: 2px; vertical-align: bottom; }
tbody th { font-weight: 500; }
.figure { text-align: right; }
td.figure { white-space: nowrap; }
td small { display: block; color: var(--soft); }
.met { color: var(--good); font-weight: 600; }
.short { color: var(--bad); font-weight: 600; }
.unmeasured { color: var(--soft); }
figure { margin: 0; }
svg { width: 100%; min-width: 36rem; max-width: 52rem; height: auto; font-size: 13px; }
svg text { fill: var(--soft); }
svg .grid { stroke: var(--rule); }
svg .gain { color: var(--gain); }
svg .confidence { color: var(--confidence); }
svg .random { color: var(--soft); }
svg .alone { color: var(--ink); }
svg .curve { fill: none; stroke: currentColor; stroke-width: 2; }
svg .random .curve { stroke-dasharray: 6 5; }
svg .whisker { stroke: currentColor; opacity: 0.4; }
svg .mark { fill: var(--page); stroke: currentColor; stroke-width: 2; }
svg .mark.arm { fill: currentColor; }
svg .label { fill: currentColor; font-weight: 600; }
`;
