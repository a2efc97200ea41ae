import pytest

from components.display.numbers import number, percent
from tests.links import Shown


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (-0.57027, "−0.570"),
        (12.2865, "12.29"),
        (9.9999, "10.00"),
        (0.04575, "0.0457"),
        (5e-14, "5.00×10⁻¹⁴"),
        (123456.7, "123,457"),
        (-0.0, "0"),
        (float("nan"), "undefined"),
    ],
)
def test_numbers(value, printed):
    assert number(value) == printed


def test_a_share_is_never_rounded_to_all():
    assert (percent(0.99999), percent(1)) == ("over 99.9%", "100.0%")


@pytest.mark.parametrize(
    ("link", "where", "words"),
    [
        ("noise=0", "remarks", "yLin is fixed exactly by x₁ and x₂"),
        ("n=3", "remarks", "With only 3 rows, x₁ and x₂ would fit any yLin exactly"),
        ("n=3&x=x1&x=x2&x=x3", "remarks", "3 rows cannot fix 4 coefficients"),
        ("data=sandbox&rho=-1", "remarks", "x₂ can be worked out exactly from x₁"),
        ("data=penguins", "remarks", "2 rows dropped: mass is missing"),
        ("x=x1&as.x1=log", "remarks", "rows dropped: log(x1) needs a value above zero"),
        ("data=penguins&as.species=log", "equation", "species[Gentoo]"),
        ("data=penguins&y=sex", "remarks", "“y=sex” was ignored: “sex” holds categories"),
        ("view=diagnostics&select=1&move.z=1", "equation", "0.483"),
        ("y=yQua&view=sampling", "panel", "The model is wrong, so 95% is not promised"),
        ("x=x1&x=x2&as.x1=centre&view=sampling", "panel", "the true slope, 0.500. Theory"),
        ("data=trees&predict=1", "panel", "That is a typical volume of 27.9"),
        ("x=", "remarks", "Choose at least one predictor"),
        ("data=sat&x=spending", "equation", "− 20.89 spending"),
        ("data=sat", "equation", "+ 12.29 spending"),
        ("data=sat", "panel", "goes with a rise of 12.29 in sat (points), holding takers fixed"),
        ("data=marginal&view=slopes", "panel", "x₁ 1.192 2.039 1.267 x₂ −0.507 −1.030"),
        ("x=x1&view=slopes", "panel", "Add a second predictor"),
        ("data=galton&view=sampling", "panel", "Bootstrap"),
        ("data=tapping", "panel", "clustered: 30 students"),
        ("predict=1&at.x1=9", "panel", "outside the data cloud"),
        ("data=duncan&view=diagnostics", "panel", "row 6 (minister): Cook’s distance 0.566"),
        ("data=sandbox&rho=1&view=algebra", "panel", "many planes fit equally well"),
        ("view=algebra&show=vectors", "caption", "Not the scatter’s space"),
    ],
)
def test_what_the_screen_says(link, where, words):
    assert words in Shown(link).text[where]


@pytest.mark.parametrize(
    "bad",
    ["noise=9", "noise=nan", "n=2.5", "seed=2147483648", "view=x", "y=z", "x=z", "data=z", "z=1",
     "omit=99999", "as.z=log", "interact=z", "axes=1,0", "camera=up", "square=z",
     "type.z=date", "keep=z"],
)  # fmt: skip
def test_a_bad_value_is_named_and_the_rest_opens(bad):
    shown = Shown(f"{bad}&fitted=1")
    assert f"“{bad.partition('=')[0]}" in shown.text["remarks"]
    assert shown.text["equation"] == "ŷ = −0.570 + 0.483 x₁ + 0.321 x₂"
    assert "fitted" in shown.marks


def test_by_hand_hides_the_answer_until_it_is_reached_or_revealed():
    start = Shown("view=by-hand")
    assert "0.483" not in str(start.frame["html"]) + str(start.content["controls"])
    assert "39.19" in Shown("view=by-hand&reveal=1").text["panel"]
    assert (
        "You found it"
        not in Shown("view=by-hand&hand.height=-0.61&hand.1=0.5&hand.2=0.5").text["panel"]
    )
    assert (
        "You found it"
        in Shown("view=by-hand&hand.height=-0.61&hand.1=0.48&hand.2=0.32").text["panel"]
    )
