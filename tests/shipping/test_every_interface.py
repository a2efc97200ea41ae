"""Random models give the same numbers in the page, the terminal, Python and a notebook."""

import json
import random
from urllib.parse import urlencode

import numpy as np
import pytest

import regplane
from regplane.components.hosts.cli import main
from tests.frames.scenarios import ENGINE

TERMS = ("flipper", "bill_depth", "species", "island", "log(bill_length)", "I(flipper > 200)")
RESPONSES = ("mass", "log(mass)", "I(mass / 1000)", "sex")
ERRORS = ({}, {}, {"se": "hc1"}, {"se": "hc3"}, {"cluster": "flipper"}, {"lag": 3})
PENALTIES = ({"ridge": 5}, {"lasso": 0.01})
EXTRAS = {"where": "bill_length > 38", "weights": "bill_depth", "level": 0.8, "omit": 7}
NUMBERS = ("estimate", "std_error", "p_value", "conf_low", "conf_high")


def random_keys(seed):
    dice = random.Random(seed)
    terms = dice.choice([" + ", " + ", " * "]).join(dice.sample(TERMS, dice.randint(1, 2)))
    keys = {"formula": f"{dice.choice(RESPONSES)} ~ {terms} + bill_depth"}
    keys |= {key: value for key, value in EXTRAS.items() if dice.random() < 0.3}
    return keys | dice.choice(ERRORS + PENALTIES)


def numbers(terms):
    return np.array([[term.get(name) for name in NUMBERS] for term in terms], dtype=float)


def tidied(result):
    return numbers(result.tidy().rename(columns=lambda n: n.replace(".", "_")).to_dict("records"))


@pytest.mark.parametrize("seed", range(40))
def test_every_interface_gives_the_page_s_numbers(seed, capsys):
    keys = random_keys(seed)
    page = ENGINE.frame(urlencode({"data": "penguins", **keys}))["fit"]
    assert np.isfinite(numbers(page["terms"])[0, 0])

    flags = [f"--{key}={value}" for key, value in keys.items()]
    assert main(["fit", "penguins", *flags, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["terms"] == page["terms"]
    for result in (regplane.fit("penguins", **keys), regplane.show("penguins", **keys).fit):
        np.testing.assert_array_equal(tidied(result), numbers(page["terms"]))
