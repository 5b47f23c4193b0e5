"""Distances in the forms that other tools write them."""

import io

import numpy as np
import pandas as pd
import pytest

from pydiana import Dissimilarity, diana, dist, read_table

NAMES = ("ash", "yew", "elm", "oak", "fir")
VALUES = [0.5, 2.25, 3.0, 7.5, 1.75, 4.0, 6.5, 0.25, 9.0, 5.5]
SQUARE = pd.DataFrame(Dissimilarity(VALUES).square(), NAMES, NAMES)
BELOW = np.tri(5, k=-1, dtype=bool)
HALVES = {"lower": BELOW, "upper": BELOW.T, "lower+diagonal": ~BELOW.T, "upper+diagonal": ~BELOW}


def read(text, **options):
    return read_table(io.StringIO(text), **options)


def assert_is_the_matrix(found, names=NAMES):
    assert isinstance(found, Dissimilarity)
    assert (found.values.tolist(), found.names) == (VALUES, names)


def ragged(half, sep, named=True):
    rows = [
        [name] * named + list(map(str, SQUARE[name][keep]))
        for name, keep in zip(NAMES, half, strict=True)
    ]
    return "".join(sep.join(row) + "\n" for row in rows if row)


def pairs(half):
    return SQUARE.where(half).stack().dropna().rename_axis(["from", "to"]).rename("d")


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("filler", ["", "NA", "0", "-"])
@pytest.mark.parametrize("corner", ["", "tree"])
def test_a_triangle_in_a_square(half, filler, corner):
    text = SQUARE.where(HALVES[half]).to_csv(na_rep=filler, index_label=corner)
    assert_is_the_matrix(read(text))
    assert_is_the_matrix(read(f"Table 3\n\n{text}\nSource: our survey\n"))
    assert_is_the_matrix(read(text.replace(",", ";").replace(".", ",")))


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("sep", [",", "\t", " "])
def test_a_ragged_triangle(half, sep):
    header = sep.join(NAMES) + "\n"
    assert_is_the_matrix(read(ragged(HALVES[half], sep)))
    assert_is_the_matrix(read(sep + header + ragged(HALVES[half], sep)))
    assert_is_the_matrix(read(header + ragged(HALVES[half], sep, named=False)))
    bare = ragged(HALVES[half], sep, named=False)
    assert_is_the_matrix(read(bare), None)


@pytest.mark.parametrize("half", HALVES)
def test_a_blank_triangle_without_labels_is_asked_about(half):
    bare = SQUARE.where(HALVES[half]).to_csv(header=False, index=False)
    assert_is_the_matrix(read(bare, kind="distances"), None)
    assert isinstance(read(bare, kind="data", header=False), pd.DataFrame)
    with pytest.raises(ValueError, match="no labels to show that it holds distances"):
        read(bare)


@pytest.mark.parametrize("corner", ["", "tree"])
@pytest.mark.parametrize("filler", ["", "0"])
def test_a_triangle_trimmed_of_its_empty_row_and_column(corner, filler):
    for trimmed in (SQUARE.where(BELOW).iloc[1:, :-1], SQUARE.where(BELOW.T).iloc[:-1, 1:]):
        assert_is_the_matrix(read(trimmed.to_csv(index_label=corner, na_rep=filler)))
        assert_is_the_matrix(read(trimmed.to_string(na_rep=filler)))  # as R prints a dist
        trimmed.to_excel(file := io.BytesIO(), index_label=corner, na_rep=filler)
        assert_is_the_matrix(read_table(io.BytesIO(file.getvalue())))


def test_a_triangle_longer_than_the_head_of_its_file():
    names = [f"s{i}" for i in range(90)]
    expected = dist(pd.DataFrame(np.random.default_rng(0).normal(size=(90, 2)), names))
    square, below = pd.DataFrame(expected.square(), names, names), np.tri(90, k=-1, dtype=bool)
    for half in (below, below.T):
        found = read(square.where(half).to_csv())
        assert (found.values.tolist(), found.names) == (expected.values.tolist(), tuple(names))


def test_objects_named_by_numbers():
    numbers = ("10", "20", "35", "40", "55")
    square = SQUARE.set_axis(numbers).set_axis(numbers, axis=1)
    for half in HALVES.values():
        assert_is_the_matrix(read(square.where(half).to_csv(index_label="id")), numbers)
    listed = square.where(BELOW).stack().dropna().to_csv(header=False)
    assert_is_the_matrix(read(listed), numbers)


@pytest.mark.parametrize("half", [*HALVES.values(), BELOW | True], ids=[*HALVES, "square"])
def test_phylip(half):
    for sep in ("\t", "  "):
        assert_is_the_matrix(read("    5\n" + ragged(half, sep)))
    wrapped = "5\r\n" + ragged(half, " ").replace("5 ", "5\r\n  ")
    assert_is_the_matrix(read(wrapped))
    strict = "5\n" + "".join(
        f"Tree {line[:3]}  {line[4:]}\n" for line in ragged(half, " ").splitlines()
    )
    assert_is_the_matrix(read(strict), tuple(f"Tree {name}" for name in NAMES))


@pytest.mark.parametrize("half", [*HALVES.values(), BELOW | True, BELOW | BELOW.T])
def test_a_list_of_pairs(half):
    assert_is_the_matrix(read(pairs(half).to_csv()))
    assert_is_the_matrix(read(pairs(half).to_csv(sep=" ", header=False)))
    assert_is_the_matrix(read(pairs(half).to_csv(sep=";", decimal=",")))
    assert_is_the_matrix(read(pairs(half).reset_index().to_csv()))


def test_pairs_among_other_columns_are_asked_about():
    text = pairs(BELOW).to_frame().assign(p=0.05).to_csv()
    with pytest.raises(ValueError, match=r"keep=\['from', 'to', 'd'\], or give kind='data'"):
        read(text)
    assert_is_the_matrix(read(text, keep=["from", "to", "d"]))
    assert read(text, kind="data").shape == (10, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pairs(BELOW).drop(("oak", "yew")).to_csv(), "lacks 1 pair, such as 'yew' with 'oak'"),
        (pairs(BELOW).to_csv() + "yew,ash,8\n", "In row 2, the pair .* contradicts"),
        (pairs(BELOW).to_csv() + "ash,yew,8\n", "not symmetric"),
        (pairs(BELOW).to_csv().replace("4.0", "far"), "In row 6, column 'd' holds 'far'"),
        ((1 - pairs(~BELOW) / 10).to_csv(), "similarities"),
        ((1 - SQUARE / 10).to_csv(), "similarities"),
        ((1 - SQUARE / 10).to_csv(index=False), "similarities"),
        ((1 - SQUARE / 10).where(~BELOW).to_csv(), "similarities"),
        ((1 - SQUARE / 10).where(~BELOW, 0).to_csv(index=False), "similarities"),
        ((SQUARE + np.diag([0, 0, 2, 0, 0])).to_csv(), "row 'elm', column 'elm' is 2"),
        (SQUARE.where(BELOW).to_csv().replace("4.0", ""), "'yew' and 'oak' is missing"),
        (SQUARE.assign(age=[3, 1, 4, 1, 5]).to_csv(), "no whole square or triangle: check 'age'"),
        (SQUARE.iloc[1:].to_csv(), "no whole square or triangle: check 'ash'"),
        ("5\n" + ragged(BELOW, " ").replace("4.0", "far"), "In row 5, a cell holds 'far'"),
    ],
)
def test_faulty_distances_are_never_clustered_as_rows(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_single_precision_noise_is_accepted():
    rows = np.random.default_rng(3).normal(size=(6, 9))
    noisy = (1 - np.corrcoef(rows)).astype(np.float32)
    noisy[0, 0], noisy[1, 4] = 2**-24, np.nextafter(noisy[1, 4], np.float32(3))
    found = read(pd.DataFrame(noisy, [*"abcdef"], [*"abcdef"]).to_csv())
    assert found.values.astype(np.float32).tolist() == noisy.T[np.triu_indices(6, 1)].tolist()
    assert diana(found).cut(3).tolist() == diana(rows, "pearson").cut(3).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n" + "".join(f"{x},{y},{x * y + x}.5\n" for x in range(4) for y in range(4)),
        "mum,dad,age\nlow,low,3\nlow,high,8\nhigh,high,5\nmid,low,4\nhigh,mid,9\n",
        "name,a,b,c\nAnn,1,,\nBen,4,5,\nCy,7,1,2\n",
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n",
    ],
)
def test_tables_that_only_resemble_distances_are_data(text):
    assert isinstance(read(text), pd.DataFrame)


def test_options_for_columns_have_no_effect_on_distances():
    with pytest.raises(ValueError, match="holds distances, so types has no effect"):
        read(SQUARE.to_csv(), types={"numeric": "ash"})
