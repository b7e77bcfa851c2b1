"""A Word document."""

from typing import Any

from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, nsmap
from docx.shared import Mm, RGBColor

from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.data.writing import new_document, saved, xml_text
from orkeon.runtime.steps.report.model import Chart, Figure, Heading, Listing, Paragraph, Report, is_figure

_STYLES = {"note": "Intense Quote", "quote": "Quote", "code": "macro"}
_UPRIGHT_COLUMNS = 7
_GREY = RGBColor(0x59, 0x63, 0x6E)


def write(report: Report) -> bytes:
    document = new_document(report.title)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    if any(isinstance(block, Listing) and len(block.columns) > _UPRIGHT_COLUMNS for block in report.blocks):
        page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(297), Mm(210)
    for block in report.blocks:
        match block:
            case Heading():
                document.add_heading(xml_text(block.text), block.level - 1)
            case Paragraph():
                _add_paragraph(document, block)
            case Figure():
                line = document.add_paragraph(xml_text(block.label) + " ")
                line.add_run(xml_text(cell_text(block.cell, block.column, report.language))).bold = True
            case Listing():
                _add_table(document, block, report.language)
            case Chart():
                _add_chart(document, block)
    return saved(document)


def _add_paragraph(document: Any, block: Paragraph) -> None:
    if block.style != "item":
        paragraph = document.add_paragraph(style=_STYLES.get(block.style))
    else:
        # Word's own numbers would run on from one list to the next.
        style, marker = ("List Bullet", "") if block.number is None else ("List", f"{block.number}.\t")
        paragraph = document.add_paragraph(
            marker, f"{style} {min(block.depth + 1, 3)}" if block.depth else style
        )
    for phrase in block.phrases:
        run = paragraph.add_run(xml_text(phrase.text))
        run.bold = phrase.bold or block.style == "lead" or None
        run.italic = phrase.italic or None
        if block.style == "quiet":
            run.font.color.rgb = _GREY


def _add_chart(document: Any, chart: Chart) -> None:
    from openpyxl.xml.functions import tostring

    from orkeon.runtime.steps.report.office_chart import office_chart

    package = document.part.package
    name = package.next_partname("/word/charts/chart%d.xml")
    part = Part(name, CONTENT_TYPE.DML_CHART, tostring(office_chart(chart)._write()), package)
    link, number = document.part.relate_to(part, RELATIONSHIP_TYPE.CHART), document.part.next_id
    drawing = f"""<w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline>
        <wp:extent cx="{Mm(170)}" cy="{Mm(90)}"/><wp:docPr id="{number}" name="Chart {number}"/>
        <a:graphic><a:graphicData uri="{nsmap["c"]}"><c:chart r:id="{link}"/></a:graphicData></a:graphic>
    </wp:inline></w:drawing>"""
    document.add_paragraph().add_run()._r.append(parse_xml(drawing))


def _add_table(document: Any, listing: Listing, language: str) -> None:
    texts = [listing.headings, *listing.texts(language)]
    table = document.add_table(len(texts), len(listing.columns), "Light List Accent 1")
    for number, (row, cells) in enumerate(zip(table.rows, texts, strict=True)):
        if number == 0:
            # The headings are repeated on each page.
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        is_bold = number == 0 or (listing.total is not None and number == len(texts) - 1)
        for cell, text, column in zip(row.cells, cells, listing.columns, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(xml_text(text)).bold = is_bold
            if is_figure(column):
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.add_paragraph()
