import json

from orkeon.driver.files import state_folder
from orkeon.studio.known_teams import remember


def test_the_list_of_teams_from_before_versions_is_kept(tmp_path):
    file = state_folder("studio") / "teams.json"
    file.parent.mkdir(parents=True)
    file.write_text('["/old/team"]')
    remember(tmp_path)
    assert json.loads(file.read_bytes()) == {"v": 1, "teams": ["/old/team", str(tmp_path)]}
