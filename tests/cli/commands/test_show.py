from click.testing import CliRunner

from orkeon.cli.commands.show import command


def shown(file, text):
    file.write_text(text, encoding="utf-8")
    return [" ".join(line.split()) for line in CliRunner().invoke(command, [str(file)]).output.splitlines()]


def test_a_table_is_shown_with_its_types_key_and_what_was_left_out(tmp_path):
    text = "Frais\n\nRéf;Date;Montant\nA1;24/06/2026;1 262,14 €\nA2;01/07/2026;8,00 €\nTotal;;1 270,14 €\n"
    assert {
        "Table frais: 2 rows",
        "Key: ref",
        "Date date date, day first",
        "Montant montant decimal, EUR, decimal comma",
        "Row 6 was left out as a total: Total | 1 270,14 €",
        "A1 24 Jun 2026 €1,262.14",
    } <= set(shown(tmp_path / "frais.csv", text))


def test_prose_is_shown_as_text_that_cannot_steer_the_terminal(tmp_path):
    assert shown(tmp_path / "a.txt", "Dear \x1b[2JAda") == ["Dear \ufffd[2JAda"]
