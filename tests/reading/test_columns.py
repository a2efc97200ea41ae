from datetime import date

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from regression.errors import InputError
from regression.reading import read_sheet


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ([".5", "-.25", "+1e3", "7."], [0.5, -0.25, 1000, 7], ""),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567], ""),
        (["1.234,5", "1.234", "2"], [1234.5, 1234, 2], ""),
        (["1\u202f234,5", "2 000", "1'000"], [1234.5, 2000, 1000], ""),
        (["0,125", "1,250"], [0.125, 1.25], ""),
        (["1234.567", "1.250"], [1234.567, 1.25], ""),
        (["$1,200.50 ", "-$3", "($4)", "$-5"], [1200.5, -3, -4, -5], "$"),
        (["12,5 €", "3 €"], [12.5, 3], "€"),
        (["104.00%", "7 %"], [104, 7], "%"),
        (["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12], ""),
        (["12 kg", "3.5kg"], [12, 3.5], "kg"),
        (["1", "NA", "?", "***", "#DIV/0!", "-", "2"], [1, nan, nan, nan, nan, nan, 2], ""),
        (["1", "inf", "1e999", "2", "3"], [1, nan, nan, 2, 3], ""),
        (["1", "1_000", "2NA", "2", "3"], [1, nan, nan, 2, 3], ""),
    ],
)
def test_numbers(column, cells, values, unit):
    found = column(*cells)
    assert_array_equal(found.values, values)
    assert (found.kind, found.unit, found.doubt) == ("number", unit, "")


def test_stray_text_is_missing_and_reported_by_row(column):
    found = column("1", "23cm", "2", "about 4", "3")
    assert_array_equal(found.values, [1, nan, 2, nan, 3])
    assert "“23cm” in row 2 and “about 4” in row 4" in found.notes[0]


def test_the_report_of_stray_text_is_bounded(column):
    assert len(column(*["1", "2", "x" * 500] * 300).notes[0]) < 600


@pytest.mark.parametrize("cells", [("$1", "€2"), ("5%", "0.5"), ("1,5", "2.5")])
def test_mixtures_are_pointed_out(column, cells):
    assert "mixes" in column(*cells).notes[0]


def test_a_giant_is_kept_and_pointed_out(column):
    found = column("1", "2", "1E+88", "3", "4")
    assert found.values[2] == 1e88
    assert "row 3" in found.notes[0]
    assert "dominates" in found.notes[0]


@pytest.mark.parametrize(
    ("cell", "first", "second"),
    [
        ("1.234", ("decimal-point", 1.234), ("decimal-comma", 1234)),
        ("1,234", ("decimal-point", 1234), ("decimal-comma", 1.234)),
        ("01/02/2024", ("day-first", day(2024, 2, 1)), ("month-first", day(2024, 1, 2))),
    ],
)
def test_an_ambiguous_column_is_in_doubt_until_a_reading_is_chosen(column, cell, first, second):
    assert f"“v” has “{cell}”" in column(cell, cell).doubt
    assert column(cell, cell, kinds={"v": column(cell).kind}).doubt
    for reading, value in (first, second):
        found = column(cell, cell, kinds={"v": reading})
        assert (found.values[0], found.doubt) == (value, "")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("v;w\n1.234;0,5\n", 1234),
        ("v;w\n1.234;0.5\n", 1.234),
        ("v,w\n1.234,5\n", 1.234),
        ('v,w\n"1,234",5\n', 1234),
        ("v,w\n01/02/2024,12/31/2024\n", day(2024, 1, 2)),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguity(read, text, value):
    found = read(text)["v"]
    assert (found.values[0], found.doubt) == (value, "")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("2024-01-31", day(2024, 1, 31)),
        ("2024/1/31", day(2024, 1, 31)),
        ("31.01.2024", day(2024, 1, 31)),
        ("1/31/2024 6:00 PM", day(2024, 1, 31) + 0.75),
        ("31/01/81", day(1981, 1, 31)),
        ("31-Jan-24", day(2024, 1, 31)),
        ("January 31, 2024", day(2024, 1, 31)),
        ("Feb 2024", day(2024, 2, 1)),
        ("2024-02", day(2024, 2, 1)),
        ("20240131", day(2024, 1, 31)),
        ("2024-01-31T14:00:00+02:00", day(2024, 1, 31) + 0.5),
        ("1600-03-01", day(1600, 3, 1)),
    ],
)
def test_dates(column, cell, value):
    found = column(cell, "")
    assert (found.kind, found.doubt) == ("date", "")
    assert_allclose(found.values, [value, nan], rtol=1e-14)


def test_one_late_date_settles_the_order_of_all(column):
    assert column(*["01/02/2024"] * 999, "01/13/2024").values[0] == day(2024, 1, 2)


def test_numbers_can_be_read_as_dates_and_dates_as_numbers(column):
    assert "spreadsheet" in column("45306", "45307", name="date").notes[0]
    assert column("45306", kinds={"v": "date"}).values[0] == day(2024, 1, 15)
    assert column("1999", kinds={"v": "date"}).values[0] == day(1999, 1, 1)
    assert column("1970-01-03", kinds={"v": "number"}).values[0] == 2
    assert column("20240131", kinds={"v": "number"}).values[0] == 20240131


def test_categories(column):
    found = column("b", "None", "NA", "Zoe\u0308", "Zoë", "A")
    assert found.levels == ("A", "b", "None", "Zoë")
    assert_array_equal(found.values, [1, 2, nan, 3, 3, 0])


def test_numbers_as_categories_keep_their_order(column):
    found = column("10", "2", "", "2", kinds={"v": "category"})
    assert found.levels == ("2", "10")
    assert_array_equal(found.values, [1, 0, nan, 0])


@pytest.mark.parametrize(
    ("cell", "reading"),
    [
        ("red", "number"),
        ("red", "date"),
        ("7", "date"),
        ("1.5", "decimal-comma"),
        ("1,5", "decimal-point"),
        ("31/01/2024", "month-first"),
    ],
)
def test_an_impossible_reading_names_the_column_and_an_example(column, cell, reading):
    with pytest.raises(InputError, match=f"“v” cannot .* “{cell}”"):
        column(cell, cell, kinds={"v": reading})


@pytest.mark.parametrize("kinds", [{"w": "number"}, {"v": "colour"}])
def test_unknown_choices_are_refused(column, kinds):
    with pytest.raises(InputError):
        column("1", kinds=kinds)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([41, -9999, 12, 30], (-9999,)),
        ([-4.5, 3, -99.9, 12], (-99.9,)),
        ([1, 5, 99, 3, 98, 99], (98, 99)),
        ([23, 999, 67, 999, 99], (999,)),
        ([71, 99, 85, 99, 40], ()),
        ([120, 999, 450, 300], ()),
        ([-120, -99, 40, 15], ()),
        ([-9, 3, 5, 8], ()),
    ],
)
def test_codes_are_left_out_until_restored(column, cells, codes):
    found, restored = column(*cells), column(*cells, keep_codes=["v"])
    assert found.codes == restored.codes == codes
    assert np.isnan(found.values).tolist() == [cell in codes for cell in cells]
    assert restored.values.tolist() == cells
    assert any("left out" in note for note in found.notes) == bool(codes)


def test_a_price_of_999_is_a_price(column):
    assert column(15, 999, 40, 999, name="Price").codes == ()


def test_a_choice_leaves_the_sheet_and_other_columns_alone():
    sheet = read_sheet(b"x,y\n1,2\n3,4\n", "table.csv")
    assert sheet.table({"x": "category"})["y"] is sheet.table()["y"]
    assert sheet.table()["x"].kind == "number"
    assert (sheet.name, sheet.sheet_names) == ("", ())
    assert sheet.nbytes > sheet.table().nbytes
