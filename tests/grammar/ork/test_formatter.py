from pathlib import Path

from orkeon.grammar.ork.reader import read_ork

UNTIDY = '''

# Why this team exists
brief   "Digest" {   // the goal
input a "x"   example "y"


      must A1 "Short"   check  words < 9   # bound
check contains "a  b"

}
crew c "g" { agent a { role "r" goal "g" tools glob ,grep, # and
   # the last one
   file_read }
 task t by a { description """
 First
   second
 """ expect "e"
# the end
} }
'''
TIDY = '''\
# Why this team exists
brief "Digest" {  // the goal
  input a "x" example "y"

  must A1 "Short" check words < 9  # bound
    check contains "a  b"
}
crew c "g" {
  agent a {
    role "r"
    goal "g"
    tools glob, grep,  # and
      # the last one
      file_read
  }
  task t by a {
    description """
      First
        second
    """
    expect "e"
    # the end
  }
}
'''


def test_fmt_keeps_comments_and_meaning(orkeon):
    path = Path("team.ork")
    path.write_text(UNTIDY)

    checked = orkeon("fmt", "--check")
    assert (checked.returncode, checked.stdout, path.read_text()) == (1, "would reformat team.ork\n", UNTIDY)

    assert orkeon("fmt", path).returncode == 0
    assert path.read_text() == TIDY
    assert read_ork(TIDY, "a") == read_ork(UNTIDY, "a")
    assert orkeon("fmt", "--check", path).returncode == 0


def test_a_syntax_error_leaves_the_file_alone_and_the_others_are_formatted(orkeon):
    broken = UNTIDY.replace("role", "role:")
    Path("a.ork").write_text(broken)
    Path("b.ork").write_text(UNTIDY)

    result = orkeon("fmt")

    assert result.returncode == 1
    assert "a.ork:12:28" in result.stderr
    assert (Path("a.ork").read_text(), Path("b.ork").read_text()) == (broken, TIDY)


def test_other_files_are_refused(orkeon):
    Path("a.json").write_text("{}")

    result = orkeon("fmt", "a.json")

    assert result.returncode == 1
    assert "not a .ork file" in result.stderr
