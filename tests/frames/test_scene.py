"""What is drawn equals what is printed."""

import numpy as np
import pytest

from tests.links import ENGINE, Shown, analysis_of


def test_the_opening_scene():
    shown = Shown("")
    assert shown.text["equation"] == "ŷ = −0.570 + 0.483 x₁ + 0.321 x₂"
    assert shown.text["remarks"] == ""
    assert {label["text"] for label in shown.frame["scene"]["labels"]} == {
        "ignoring x₁",
        "ignoring x₂",
    }
    assert not {"fitted", "truth"} & shown.marks.keys()
    for x1, x2, y in (shown.data("plane"), shown.data("residuals", "ends")):
        np.testing.assert_allclose(y, -0.5702694 + 0.4832624 * x1 + 0.3214894 * x2, atol=1e-5)


@pytest.mark.parametrize(("axis", "line"), [(0, (1.106312, 1.192439)), (1, (0.809474, -0.506751))])
def test_each_wall_holds_its_simple_regression(axis, line):
    shown = Shown("data=marginal")
    ends = np.hstack([shown.data(f"simple-{axis}", part) for part in ("at", "ends")])
    np.testing.assert_allclose(ends[2], line[0] + line[1] * ends[axis], atol=1e-4)
    assert shown.marks[f"simple-{axis}"]["wall"] == 1 - axis


def test_held_predictors_adjust_the_points_and_say_so():
    link = "x=x1&x=x2&x=x3&at.x3=0.5"
    shown, fit = Shown(link), analysis_of(link).fit
    x1, x2, y = shown.data("points")
    np.testing.assert_allclose(
        y - fit.estimates @ [1 + 0 * y, x1, x2, 0.5 + 0 * y], fit.residuals, atol=1e-4
    )
    assert "adjusted to x₃ = 0.5, unlike the shadows and green lines" in shown.text["caption"]
    assert "unlike" not in Shown(f"{link}&shadows=0&simple=0").text["caption"]
    assert shown.frame["scene"]["axes"][2]["title"] == "adjusted yLin"
    hover = {caption: shown.array(i) for caption, i, _ in shown.marks["points"]["hover"]}
    np.testing.assert_allclose([hover["yLin"], hover["adjusted yLin"]], [fit.y, y], atol=1e-4)
    assert "adjusted yLin" in Shown(f"{link}&select=1").text["selection"]
    assert "adjusted" not in str(Shown("select=1").frame)


def test_a_horizontal_distance_adjusts_the_predictor_that_it_runs_along():
    axes = Shown("x=x1&x=x2&x=x3&distance=horizontal-2").frame["scene"]["axes"]
    assert [axis["title"] for axis in axes] == ["x₁", "adjusted x₂", "yLin"]


def test_perpendicular_segments_look_perpendicular():
    shown = Shown("data=marginal&distance=perpendicular")
    runs = shown.cube("residuals") - shown.cube("residuals", "ends")
    corners = shown.cube("plane")
    np.testing.assert_allclose(runs.T @ (corners - corners[:, :1]), 0, atol=1e-5)
    assert "Std. error" not in shown.text["panel"]


def test_an_upright_plane_is_drawn():
    shown = Shown("data=sandbox&rho=1&distance=perpendicular")
    x1, x2, y = shown.data("plane")
    np.testing.assert_allclose(x1, x2, atol=1e-5)
    assert np.ptp(y) > 5
    assert "stands upright" in shown.text["panel"]
    assert shown.text["equation"].startswith("0 =")


def test_one_predictor_gives_a_line():
    shown = Shown("x=x1")
    assert shown.frame["scene"]["flat"]
    assert set(shown.marks) == {"points", "plane-border", "residuals"}


def test_groups_get_a_plane_a_symbol_and_a_name():
    shown = Shown("data=penguins")
    assert len({shown.marks[f"points-{i}"]["symbol"] for i in range(3)}) == 3
    assert [label["text"] for label in shown.frame["scene"]["labels"]] == [
        "species = Adelie",
        "species = Chinstrap",
        "species = Gentoo",
    ]


def test_a_square_repairs_the_quadratic_response():
    shown = Shown("y=yQua&x=x1&x=x2&square=x1&noise=0&truth=1")
    np.testing.assert_allclose(shown.cube("plane"), shown.cube("truth"), atol=1e-5)
    assert "yQua = −0.5 + x₁² + 0.5 x₂ + ε" in shown.text["panel"]


def test_axes_hold_still_and_only_widen():
    start = Shown("").frame["axes"]
    link = f"axes={','.join(map(str, start))}"
    frames = [ENGINE.frames(link, "noise", [v])["frames"][0]["axes"] for v in (0, 0.5, 3)]
    assert frames[0] == frames[1] == start
    assert frames[2][:4] == start[:4]
    assert frames[2][4] < start[4] < start[5] < frames[2][5]


def test_a_batch_holds_the_frames_that_single_requests_give():
    batch = ENGINE.frames("axes=-9,9,-9,9,-9,9", "noise", [0.5, 2])
    last = len(batch["frames"]) - 1
    single = Shown(f"axes=-9,9,-9,9,-9,9&noise={[0.5, 2][last]}")
    batched = Shown(content=batch | {"frames": batch["frames"][last:]})
    assert batched.text == single.text
    assert (batched.cube("points") == single.cube("points")).all()


def test_a_big_table_draws_a_stable_sample_with_its_extremes():
    def rows(noise):
        shown = Shown(f"n=10000&noise={noise}")
        assert "The fit uses 10,000 rows" in shown.text["caption"]
        return set(shown.array(shown.marks["points"]["rows"]))

    fit = analysis_of("n=10000").fit
    assert 900 < len(rows(1)) <= 1000
    assert {find(v) + 1 for v in (fit.y, fit.residuals) for find in (np.argmin, np.argmax)} <= rows(
        1
    )
    assert len(rows(1) ^ rows(2)) <= 4


def test_leaving_a_row_out_keeps_the_former_plane_as_a_ghost():
    shown = Shown("data=duncan&omit=6&select=6")
    x1, x2, y = shown.data("former-fill")
    np.testing.assert_allclose(y, -6.064663 + 0.598733 * x1 + 0.545834 * x2, atol=1e-3)
    assert shown.array(shown.marks["left-out"]["rows"]).tolist() == [6]
    assert "Bring back" in shown.text["selection"]


def test_moving_a_point_changes_the_fit_and_not_the_data():
    before = Shown("data=duncan").text["equation"]
    moved = "data=duncan&select=6&move.income=90&move.prestige=0"
    shown = Shown(f"{moved}&view=diagnostics")
    assert shown.text["equation"] != before == Shown("data=duncan").text["equation"]
    assert "move.6.income=90" in shown.content["link"]


@pytest.mark.parametrize("elsewhere", ["view=fit", "select=9", "select=0", "x=education&x=income"])
def test_a_moved_point_stays_moved_and_says_so(elsewhere):
    shown = Shown(f"data=duncan&move.6.income=90&move.6.prestige=0&{elsewhere}")
    assert "−2.706" in shown.text["equation"]
    assert "You have moved row 6 (minister)" in shown.text["remarks"]
    assert "Put it back" in shown.text["remarks"]


def test_the_most_influential_point_is_ringed_in_the_scene_and_the_plot():
    shown = Shown("data=duncan&view=diagnostics")
    np.testing.assert_allclose(shown.data("most-influential")[:, 0], [21, 84, 87], atol=1e-3)
    assert 'class="dots ring"' in shown.frame["html"]["panel"]
    assert "most-influential" in Shown("n=10000&view=diagnostics").marks
    assert "most-influential" not in Shown("data=duncan&view=diagnostics&select=1").marks


@pytest.mark.parametrize(
    ("chosen", "axes"),
    [
        ("on.2=x3", ["x₁", "x₃"]),
        ("on.1=x3", ["x₃", "x₂"]),
        ("on.2=x1", ["x₂", "x₁"]),
        ("on.1=x3&on.2=x3", ["x₂", "x₃"]),
        ("on.1=yQua&on.7=x3", ["x₁", "x₂"]),
    ],
)
def test_an_axis_gets_the_predictor_chosen_for_it(chosen, axes):
    shown = Shown(f"x=x1&x=x2&x=x3&{chosen}")
    for screen in (shown, Shown(shown.content["link"])):
        assert [axis["title"] for axis in screen.frame["scene"]["axes"][:2]] == axes
