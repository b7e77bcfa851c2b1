import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orkeon.forge.stages.interview.calendar import recurrences
from orkeon.forge.stages.interview.choosing import borne_out, with_named_columns
from orkeon.forge.stages.interview.clauses import clauses, orders, sentences, without
from orkeon.forge.stages.interview.doubts import doubts
from orkeon.forge.stages.interview.file_names import Named
from orkeon.forge.stages.interview.reading import read_need
from orkeon.forge.stages.interview.source_list import Source, left_out
from orkeon.forge.survey import Survey, short
from orkeon.grammar.ir import Brief
from orkeon.grammar.words import words
from orkeon.runtime.models.base import ModelInfo, ModelProfile, Reply
from support.forge_model import plainest

INVOICES = "invoice,client,amount\nF-101,Ames,10\nF-102,Bo,20\n"
BANK = "day,label,amount\n2026-10-20,Transfer F-101,10\n2026-10-20,Transfer F-102,20\n"
STOCK = "item,count\nBolt,4\nNut,5\n"


class RunsOn:
    """A small model at its worst: it takes every source and the first of every choice, but for `heard`."""

    info = ModelInfo("test", "small", "here", 8192, False, ModelProfile(small=True))

    def __init__(self, heard):
        self.requests, self.heard = [], heard

    def complete(self, request):
        self.requests.append(request)
        answer = plainest(request.schema)
        answer |= self.heard.get(request.messages[1].text.removeprefix("Clause: "), {})
        if files := request.schema["properties"].get("files"):
            answer["files"] = files["items"]["enum"][: files["maxItems"]]
        return Reply(json.dumps(answer))


@pytest.fixture
def read(tmp_path):
    def call(need, files, connected=(), heard=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content)
        call.survey, call.model = Survey(tmp_path, ()), RunsOn(heard or {})
        return read_need(need, call.survey, connected, call.model)

    return call


def numbered(pattern, count, content="x"):
    return {pattern.format(number): content for number in range(1, count + 1)}


@pytest.mark.parametrize(
    ("need", "files", "chosen"),
    [
        (
            "Which invoices are not paid?",
            {"invoices.csv": INVOICES, "bank.csv": BANK, "stock.csv": STOCK},
            ["invoices.csv", "bank.csv"],
        ),
        (
            "Total 2025 invoices.csv",
            {"invoices.csv": INVOICES, "2025 invoices.csv": INVOICES},
            ["2025 invoices.csv"],
        ),
        ("Total INVOICES.csv", {"invoices.csv": INVOICES, "2025 invoices.csv": INVOICES}, ["invoices.csv"]),
        ("Count the stock", {**numbered("photo{}.jpg", 260), "z/stock.csv": STOCK}, ["z/stock.csv"]),
        ("New offers?", {"offers.csv": STOCK, "offers-2027-01-02.csv": STOCK}, ["offers*.csv"]),
        (
            "New offers?",
            {"offers-2027-01-02.csv": STOCK, "offers-old.txt": "x", "a.md": "x"},
            ["offers*.csv"],
        ),
        ("Read each receipt", {**numbered("receipts/{}.txt", 3), "stock.csv": STOCK}, ["receipts"]),
        ("Read each receipt", {**numbered("receipts/{}.jpg", 3), "stock.csv": STOCK}, ["receipts"]),
        ("Read the scans", numbered("IMG_{}.png", 3), ["*.png"]),
        (
            "Compare the quotes",
            {"a.txt": "Quote from A", "b.txt": "Quote from B", "c.txt": "Menu"},
            ["a.txt", "b.txt"],
        ),
    ],
)
def test_the_files_are_those_that_the_need_and_the_data_bear_out(read, need, files, chosen):
    assert list(map(short, read(need, files).files)) == chosen


@pytest.mark.parametrize(
    ("need", "job"), [("Which items have changed?", "changes"), ("Changes in count per item", "query")]
)
def test_what_has_changed_is_watched_whatever_a_small_model_says(read, need, job):
    assert read(need, {"stock.csv": STOCK}).job == job


def test_a_format_is_no_destination(read):
    parts = read("Count the stock, en Word", {"stock.csv": STOCK}, heard={"en Word": {"role": "send"}}).parts
    assert (parts.sending, parts.output_format) == ("", "docx")


def test_a_pattern_never_takes_in_a_file_that_is_not_of_its_series(read):
    reading = read("Offers 2027", {"offers-2027-01-02.csv": STOCK, "offers-archive.csv": INVOICES})
    assert reading.files == ("/workspace/offers-20*.csv",)
    assert left_out(reading.files, read.survey) == ("/workspace/offers-archive.csv",)


def test_among_thousands_of_files_the_prompt_stays_short(read):
    names = {f"{''.join(chr(97 + int(digit)) for digit in str(n))}.txt": "x" for n in range(2000)}
    assert read("Count the stock", names | {"zz/stock.csv": STOCK}).files[0] == "/workspace/zz/stock.csv"
    assert len(read.model.requests[-1].messages[1].text) < 400
    assert left_out(["/workspace/zz/stock.csv"], read.survey) == ("/workspace/*.txt",)


def test_what_has_one_possible_answer_is_not_asked(read):
    read("Every Monday, count the bolts, at most 5 rows", {"stock.csv": STOCK})
    assert [list(request.schema["properties"]) for request in read.model.requests] == [["role"], ["job"]]


@pytest.mark.parametrize(
    ("need", "heard", "wanted"),
    [
        ("Count them in an Excel sheet", {}, "xlsx"),
        ("Pas de tableur", {"format": "no"}, "markdown"),
        ("Count into a.docx", {}, "docx"),
        ("Count stock.csv", {}, "markdown"),
    ],
)
def test_the_format_is_one_that_the_need_names(read, need, heard, wanted):
    assert read(need, {"stock.csv": STOCK}, heard={need: heard}).parts.output_format == wanted


@pytest.mark.parametrize(
    ("need", "sending", "work"),
    [
        ("Every Monday, count the stock and e-mail it to me.", "e-mail it to me", "count the stock."),
        (
            "Compte tout chaque matin à 7h30 et envoie-le-moi par mail",
            "envoie-le-moi par mail",
            "Compte tout",
        ),
        (
            "Count it. Send it to bo@example.org on Mondays",
            "Send it to bo@example.org on Mondays",
            "Count it.",
        ),
        ("E-mail me the stock every day", "E-mail me the stock every day", "E-mail me the stock"),
        ("Count the stock and send me the top three", "send me the top three", ""),
        ("Count the stock and sort it", "sort it", ""),
        ("The weekly totals", "", ""),
        ("Total the stock every month", "", ""),
        ("Offers sent by my supplier, for each day", "Offers sent by my supplier", ""),
    ],
)
def test_no_word_of_the_work_is_set_aside_whatever_the_model_takes_for_sending(read, need, sending, work):
    parts = read(need, {"stock.csv": STOCK}, heard={sending: {"role": "send"}}).parts
    assert (parts.sending, without(need, parts.asides)) == (sending, work or need)


def test_a_limit_or_a_tone_is_a_span_of_the_need(read):
    need = "Write to Bo about the lease in under 100 words, warm and brief, and post it"
    parts = read(need, {}, heard={"warm and brief": {"role": "style"}, "post it": {"role": "send"}}).parts
    assert parts.rules == ["in under 100 words", "warm and brief"]


def test_a_small_models_pick_of_a_table_that_could_not_be_joined_is_dropped(read):
    unrelated = {"stock.csv": STOCK, "staff.csv": "name,price\nAna,1\n"}
    assert read("Count the stock items by price", unrelated).files == ("/workspace/stock.csv",)


@pytest.mark.parametrize(
    ("need", "asked"),
    [
        ("List the unpaid invoices", ["Part paid", "Not paid", "Disputed"]),
        ("Total the invoices", ["Unpaid", "Part paid", "Disputed"]),
        ("Total the invoices by status", []),
        ("List the paid invoices", ["Part paid", "Disputed"]),
    ],
)
def test_the_data_raises_no_question_on_the_plain_opposite_or_the_ordinary_state(read, need, asked):
    states = ["Paid", "Paid", "Unpaid", "Part paid", "Disputed", "Not paid"]
    read(need, {"a.csv": "invoice,status\n" + "".join(f"F{n},{state}\n" for n, state in enumerate(states))})
    questions = doubts(Brief(need, job="query", files=("/workspace/a.csv",)), read.survey, read.model)
    assert [question.about[1] for question in questions] == asked


@pytest.mark.parametrize(("need", "job"), [("What does it cover?", "writing"), ("What changed?", "changes")])
def test_a_small_model_watches_a_document_only_for_news(read, need, job):
    heard = {f'Files:\n- lease.txt: "x"\nRequest: {need}': {"job": "watch"}}
    assert read(need, {"lease.txt": "x"}, heard=heard).job == job


def test_a_pick_that_nothing_in_the_need_calls_for_gives_way():
    members, quotes = (
        Source("/workspace/members.csv", ("/workspace/members.csv",)),
        [Source(f"/workspace/quote_{n}.txt") for n in "ab"],
    )
    assert borne_out([members], [*quotes, members], Named((), (), "compare the quotes")) == quotes


def test_my_mail_is_a_mailbox_of_the_settings_or_is_said_to_be_missing(read):
    assert read("Summarise my unread mail", {"stock.csv": STOCK}).lacks_mailbox
    assert read("Summarise my unread mail", {}, ["mailbox:work"]).files == ("mailbox:work",)


@pytest.mark.parametrize(
    ("text", "schedules"),
    [
        ("every Friday at 5pm", ["weekly@fri@17:00"]),
        ("tous les lundis matin à 7h30", ["weekly@mon@07:30"]),
        ("each evening at 6", ["daily@18:00"]),
        ("on weekdays at 7:45", ["weekdays@07:45"]),
        ("toutes les heures", ["hourly"]),
        ("every month", [""]),
        ("hours per month, for each day", []),
    ],
)
def test_a_schedule_in_words(text, schedules):
    assert [found.schedule for found in recurrences(text)] == schedules


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Smith's invoices are left out.", ["Mr. Smith's invoices are left out"]),
        ("1. Only unpaid\n2. Oldest first", ["Only unpaid", "Oldest first"]),
        ("1) At most 5. No jokes 2) Sauf M. Durand", ["At most 5", "No jokes", "Sauf M. Durand"]),
        ("Over 1,200.50, approx. ten; no more", ["Over 1,200.50, approx. ten", "no more"]),
        ('Never says "Hi. Bye"', ['Never says "Hi. Bye"']),
    ],
)
def test_sentences_are_cut_only_where_one_surely_ends(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Tag as bill, query, spam or other, then pay them",
            ["Tag as bill, query, spam or other", "pay them"],
        ),
        ("Mets le nom, la date et le total et envoie-le", ["Mets le nom, la date et le total", "envoie-le"]),
    ],
)
def test_a_list_stays_in_its_order(text, expected):
    assert [order for clause in clauses(text) for order in orders(clause)] == expected


@given(st.text("aÉœßM \n\"«».,:;'%", max_size=30))
def test_clauses_are_spans_of_the_text_and_lose_no_word(text):
    assert all(clause in text for clause in clauses(text))
    assert words(" ".join(clauses(text))) == words(text)


def test_a_related_table_is_added_only_for_a_column_that_the_need_names():
    sales = Source("/workspace/sales.csv", ("sales.csv",), "day, isbn, copies", ("/workspace/books.csv",))
    books = Source("/workspace/books.csv", ("books.csv",), "isbn, series, pages")
    for need, expected in (("copies per series", [sales, books]), ("copies per day", [sales])):
        assert with_named_columns([sales], [sales, books], Named((), (), need)) == expected


def test_rows_that_are_picked_by_a_value_need_no_reader(read):
    log = "batch,operator,result\n" + "".join(
        f"B{n},Kit Wyke,{('passed', 'failed')[n % 2]}\n" for n in range(30)
    )
    need = "Pull out the failed batches"
    heard = {f"Files:\n- log.csv: batch, operator, result\nRequest: {need}": {"job": "extract"}}
    assert read(need, {"log.csv": log}, heard=heard).job == "query"
    assert read.model.requests[-1].messages[1].text in heard


def test_a_part_of_the_question_is_no_action(read):
    orders = ("Get me the invoices with the old", "new amount", "pay each client")
    heard = {order: {"role": "act"} for order in orders}
    reading = read(" and ".join(orders), {"invoices.csv": INVOICES}, heard=heard)
    assert reading.parts.actions == ["pay each client"]
