"""The notebooks use Python's own words, and lesson 00's glossary explains each bold one."""

import re

import pytest
from support.programs import ROOT, read

LESSONS = {path.name: read(path) for path in sorted((ROOT / "notebooks").glob("0*.ipynb"))}
# What else a lesson prints in bold: its prompts, and the names of buttons and menus.
NOT_A_TERM = re.compile(
    r"Predict:?|Change one thing:|Next.*|.* > .*|Run All Cells|Shift\+Enter|\+"
    r"|Seed|As dealt|Sorted|Back|Forward|Play|Rename|Times"
)
GLOSSARY = LESSONS["00_start.ipynb"].cells[-1].source
ENTRIES = re.findall(r"(?m)^\| (.+?) \| (.+?) \| \[\d\d\]\((.*?)#(.*?)\) \|$", GLOSSARY)


def prose(notebook):
    cells = [cell for cell in notebook.cells if cell.id != "glossary"]
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def singular(term):
    return term.lower().removesuffix("s")


def test_the_glossary_has_each_bold_term_and_no_other():
    bold = re.findall(r"\*\*(.+?)\*\*", "\n".join(map(prose, LESSONS.values())))
    terms = {singular(term) for term in bold if not NOT_A_TERM.fullmatch(term)}
    assert terms == {singular(term) for term, *_ in ENTRIES}
    assert sorted(ENTRIES, key=lambda entry: entry[0].lower()) == ENTRIES


@pytest.mark.parametrize(("term", "meaning", "file", "anchor"), ENTRIES)
def test_an_entry_is_one_sentence_and_links_to_where_its_term_is_used(term, meaning, file, anchor):
    assert meaning.endswith(".") and ". " not in meaning
    _, *parts = re.split(r"(?m)^#+ (.*)", prose(LESSONS[file or "00_start.ipynb"]))
    headings = [heading.replace(" ", "-").replace("`", "") for heading in parts[::2]]
    assert singular(term) in parts[1::2][headings.index(anchor)].lower()


@pytest.mark.parametrize("name", [*LESSONS, "practice.ipynb", "project.ipynb"])
def test_a_notebook_says_index_and_string(name):
    text = "\n".join(cell.source for cell in read(ROOT / "notebooks" / name).cells)
    assert not re.findall(r"(?i)\bslots?\b|\b(?:returns|be|equals) a text\b|\btexts\b", text)
