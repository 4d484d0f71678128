import Lean

/-! A plan in the infoview. Its props hold `modes`, each with a `title`, `isHelper` and `lines` of `depth`, `tag` and `text`. -/

@[widget_module] def LeanBridge.Editor.planWidget : Lean.Widget.Module where
  javascript := "
import { createElement as h } from 'react'
const colours = { total: 'green', partial: 'blue', backtracking: 'orange', checking: 'red', slow: 'red' }
const line = ({ depth, tag, text }, key) =>
  h('div', { key, style: { marginLeft: `${depth}em`, whiteSpace: 'pre-wrap' } },
    tag && h('span', { style: { display: 'inline-block', width: '13ch', color: `var(--vscode-charts-${colours[tag]}, ${colours[tag]})` } }, tag),
    text)
export default ({ modes }) =>
  h('div', { className: 'font-code' }, modes.map(({ title, isHelper, lines }, key) =>
    h('details', { key, open: !isHelper }, h('summary', null, title), lines.map(line))))
"
