"""Parts of the report on a page, in the words that its files use."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from core.reports.blocks import Block, Entry, Items, Panel, Paragraph, Table
from core.reports.graph import asset
from pages.shared.text import plain

_TABLE = Markup(
    '<div class="report-table" tabindex="0">'
    '<table class="{}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
)
_TABLE_STYLE = """
.report-table { position: relative; overflow-x: auto; }
.report-table table { width: 100%; border-collapse: collapse; font-size: 0.95rem; overflow-wrap: break-word; }
.report-table :is(th, td) { padding: 6px 10px; border-bottom: 1px solid #8885; text-align: start;
  vertical-align: top; white-space: pre-line; }
.report-table .stacks .title { min-width: 10em; }
.report-table :is(th, b) { font-weight: 600; }
.report-table small { display: block; opacity: 0.75; font-size: 0.93em; font-weight: 400; }
"""


def panel(content: Panel) -> None:
    st.caption(content.title)
    st.subheader(plain(content.headline), anchor=False)
    blocks(content.blocks)
    facts(content.facts)
    if content.caution:
        st.caption(plain(content.caution))


def facts(labelled: Sequence[tuple[str, Sequence[str]]]) -> None:
    for label, lines in labelled:
        st.markdown(f"**{label}:**\n{_numbered(lines) if len(lines) > 1 else plain(lines[0])}")


def blocks(content: Sequence[Block]) -> None:
    for block in content:
        match block:
            case Paragraph():
                write = st.caption if block.quiet else st.markdown
                write((f"**{block.label}:** " if block.label else "") + plain(block.text))
            case Items():
                if block.label:
                    st.markdown(f"**{plain(block.label)}**")
                st.markdown("\n".join(f"- {plain(line)}" for line in block.items))
            case Table():
                _table(block)


def _numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"1. {plain(line)}" for line in lines)


def _table(table: Table) -> None:
    """Streamlit's own table would squeeze its columns to a word each on a phone."""
    head = Markup().join(
        Markup('<th scope="col" class="{}">{}</th>').format(table.look_of(place), _entry(column.heading))
        for place, column in enumerate(table.columns)
    )
    body = Markup().join(Markup("<tr>{}</tr>").format(_cells(table, row)) for row in table.rows)
    st.html(f"<style>{_TABLE_STYLE}{asset('stacked_table.css')}</style>")
    st.html(_TABLE.format("stacks" if table.stacks else "", head, body))


def _cells(table: Table, row: Sequence[Entry]) -> Markup:
    cell = Markup('<td class="{}" data-heading="{}" dir="auto">{}</td>')
    return Markup().join(
        cell.format(table.look_of(place), table.columns[place].heading.text, _entry(entry))
        for place, entry in enumerate(row)
    )


def _entry(entry: Entry) -> Markup:
    text = Markup("<b>{}</b>" if entry.strong or entry.branch else "{}").format(entry.text)
    return text + Markup().join(Markup("<small>{}</small>").format(note) for note in entry.notes)
