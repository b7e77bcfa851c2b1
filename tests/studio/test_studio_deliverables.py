import re

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from orkeon.studio.deliverables import previews, safe_html

PIECES = [
    "<script>", "</script>", "<img src=x onerror=y>", "<!--", "![a](http://x.test/a.png)",
    "[a](javascript:b)", "[a](data:image/png;base64,AA)", "[a](//x.test)", "[a](/api/home)",
    '[a](http://x.test "\\" onclick=\\"b")', "<http://x.test>", "[![a](b)](https://x.test)",
    "[r]", "\n\n[r]: vbscript:x\n", '\n```" onclick="x\n', "\n\n|a|b|\n|:-|-:|\n|",
    "\n", "\n\n", "# ", "- ", "3. ", "> ", "*", "`", "&lt;", '"', "text ",
]  # fmt: skip
TAGS = re.compile("p|br|hr|h[1-6]|[ou]l|li|blockquote|pre|code|em|strong|s|a|table|thead|tbody|t[rhd]")


@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=30).map("".join))
def test_markdown_gives_only_inert_elements(text):
    for element in BeautifulSoup(safe_html(text), "html.parser").find_all():
        assert TAGS.fullmatch(element.name)
        assert element.attrs.keys() <= {"href", "title", "target", "rel", "class", "start"}
        assert element.get("href", "http://").startswith(("http://", "https://"))


def test_markdown_keeps_its_form():
    page = BeautifulSoup(
        safe_html("# Offers\n\n|a|b|\n|-|-:|\n|**1**|[shop](https://x.test)|"), "html.parser"
    )
    assert (page.h1.text, page.td.strong.text, page.a["href"]) == ("Offers", "1", "https://x.test")


def test_each_kind_of_file_gets_its_own_preview(tmp_path):
    book = Workbook()
    for row in (["product", "price"], ["Hinge", 2], ["Pad", 3]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.csv").write_text("product;price\n" + "Hinge;2\n" * 500)
    (tmp_path / "c.html").write_text("<b>bold</b>")
    (tmp_path / "d.docx").write_text("not a document")

    sheet, table, page, broken = previews(sorted(tmp_path.iterdir()), "")
    assert sheet["tables"][0]["rows"] == (("Hinge", "2"), ("Pad", "3"))
    assert (table["tables"][0]["columns"], table["cut"]) == (("product", "price"), True)
    assert page == {"name": "c.html", "text": "<b>bold</b>", "cut": False}
    assert "d.docx" in broken["text"]
    assert previews([], "An *answer*")[0]["html"] == "<p>An <em>answer</em></p>\n"
