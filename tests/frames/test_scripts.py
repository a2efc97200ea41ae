"""The scripts under "Show the code" give the screen's numbers."""

import contextlib
import io

import numpy as np
import pytest

from components.export.python_script import python_script
from components.export.r_script import r_script
from components.export.results import FILENAME, with_results
from components.frames.frame import make_frame
from components.frames.registry import SETTINGS
from components.scenario.scenario import read_link
from components.sources import BUILT_IN
from components.sources.files import file_source
from components.spreadsheet import csv_download
from components.views.prediction import predict
from tests.referee import agree, r

AWKWARD = """"=cost, ""net"" (€)",if,2nd `day`,année\\n,fitted,lambda
3.1,1,2020-01-01 10:30:00,"=a""b",5,1e13
4.5,2.5,2020-01-03,Ünï\\,3,3e13
2.2,0.5,2020-02-11,NA x,8,2e13
7.9,4,2020-03-01,Ünï\\,1,9e13
5,,2020-03-09,NA x,2,4e13
6.1,3.5,2020-04-02,"=a""b",9,1e13
5.5,2,2020-05-20,NA x,4,7e13
9.4,6,2020-06-01,Ünï\\,6,5e13
1.5,1.5,2020-07-07,"=a""b",7,8e13
"""
SOURCES = {**BUILT_IN, "names": file_source("names", "names.csv", AWKWARD.encode)}
NAMES = 'data=names&y==cost, "net" (€)'
LINKS = [
    "",
    "data=marginal&seed=5&noise=0.5&x=x2&intercept=0",
    "y=yQua&x=x1&x=x2&square=x1&as.x1=centre&as.x2=standardise&interact=x1:x2&predict=1",
    "y=yExp&x=x2&x=x3&as.x2=exp&omit=2,3",
    *(
        f"data=sandbox&rho=0.5&curvature=1&errors={e}"
        for e in ("fanning", "heavy-tailed", "autocorrelated")
    ),
    "data=sandbox&rho=1",
    "distance=horizontal-1",
    "x=x1&x=x2&x=x3&distance=horizontal-2",
    "distance=perpendicular",
    "data=trees",
    "data=sat",
    "data=penguins&x=flipper&x=species&x=sex&interact=flipper:species&predict=1&at.species=2",
    "data=tapping-time",
    f"{NAMES}&x=if&x=2nd `day`&x=année\\n",
    f"{NAMES}&x=fitted&x=lambda",
]


@pytest.fixture(params=LINKS)
def stage(request, tmp_path):
    frame = make_frame(read_link(request.param, SETTINGS)[0], SOURCES.get)
    assert not frame.problems
    (tmp_path / FILENAME).write_bytes(csv_download(with_results(frame.stage), FILENAME).get_data())
    return frame.stage


def on_screen(stage):
    """Sorted, because statsmodels puts categories first."""
    if stage.plane:
        return stage.plane.coefficients
    known = ~np.isnan(stage.fit.estimates)
    numbers = [np.sort(stage.fit.estimates[known]), np.sort(stage.fit.std_errors[known])]
    return np.concatenate([*numbers, predict(stage).interval if predicts(stage) else []])


def predicts(stage):
    return stage.scenario.values.get("predict")


def test_python(stage, tmp_path):
    names = {}
    with contextlib.chdir(tmp_path), contextlib.redirect_stdout(io.StringIO()):
        exec(python_script(stage), names)
    if stage.plane:
        theirs = names["estimates"]
    else:
        theirs = [np.sort(names["fit"].params), np.sort(names["fit"].bse)]
    if predicts(stage):
        theirs.append(names["fit"].get_prediction(names["new"]).conf_int(obs=True))
    agree(theirs, on_screen(stage), 7)


def test_r(stage, tmp_path):
    question = "list(sort(coef(summary(fit))[, 1]), sort(coef(summary(fit))[, 2]))"
    if stage.plane:
        question = "estimates"
    elif stage.fit.clusters is not None:
        question = "list(sort(estimates), sort(errors))"
    elif predicts(stage):
        question = f'list({question}, predict(fit, new, interval = "prediction")[-1])'
    agree(on_screen(stage), r(r_script(stage), question, folder=tmp_path), 8)
