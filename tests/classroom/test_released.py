"""What the released version stored still opens whole."""

import pytest

from tests.classroom.people import Lecturer, csv_rows


@pytest.mark.parametrize("table", ["runs", "taps"])
def test_a_released_room_gives_the_same_downloads(released_room, released, table):
    assert released_room.rows(table) == csv_rows((released / f"{table}.csv").read_bytes())


def test_a_released_room_keeps_its_left_out_run_and_takes_more(released_room):
    assert "Run 3 is left out." in released_room.screen()["remarks"]
    assert released_room.receive().json["number"] == 5
    assert released_room.tally() == "4 runs, 3 students; 1 more run left out"


def test_a_released_key_works_after_windows_has_saved_it_again(released_room, released, site):
    key = b"\xef\xbb\xbf" + (released / "room.regplane-key").read_bytes().replace(b"\n", b"\r\n")
    assert Lecturer(site, key=key).id == released_room.id
