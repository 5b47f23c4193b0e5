"""Rows and columns that may or may not be data, and labels that must join back to the file."""

import io
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pydiana import read_table
from pydiana._cli import main
from pydiana._files import Options, load

COUNTS = pd.DataFrame(
    {
        "a": [3, 5, 410, 440, 70, 75, 4, 420],
        "b": [9, 7, 380, 390, 210, 220, 8, 385],
        "c": [1, 4, 30, 35, 600, 620, 2, 31],
    }
)
GROUPS = ["1", "1", "2", "2", "3", "3", "1", "2"]
CODES = [4107, 4532, 4110, 4590, 4021, 4777, 4903, 5210]
DAYS = [43012, 44871, 42555, 45003, 43990, 44120, 42871, 45210]


def led_by(heading, values, **style):
    table = COUNTS.copy()
    table.insert(0, heading, values)
    return table.to_csv(index=False, **style)


def read(text, **options):
    return load(io.StringIO(text), Options(**options))


def cluster(text, *arguments):
    command = ["cluster", "-", "-k", "3", "--labels", "-", *arguments]
    return CliRunner().invoke(main, command, input=text)


def labels(text):
    result = cluster(text)
    assert result.exit_code == 0, result.stderr
    return tuple(
        map(list, zip(*(row.split(",") for row in result.stdout.split()[1:]), strict=True))
    )


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("ID#", CODES),
        ("ID_REF", [f"{code}_at" for code in CODES]),
        ("transcript", [f"{code}_s" for code in CODES]),
        ("symbol", [*"PQPRSQTU"]),
        ("#OTU ID", [f"otu{i}" for i in range(8)]),
        ("id", range(1, 9)),
        ("Sites", range(1, 9)),
        ("id", range(8)),
        ("", range(8)),
        ("", range(1, 9)),
        ("", [2, 3, 5, 8, 9, 11, 12, 20]),
    ],
)
def test_labels_join_to_the_first_column(heading, names):
    assert labels(led_by(heading, names, sep="\t")) == (list(map(str, names)), GROUPS)


def test_identifiers_name_the_rows_where_names_repeat():
    text = COUNTS.assign(name=[*"PQPRSQTU"], id=CODES).to_csv(index=False)
    assert read(text)[1].set_aside == {"name": "names that repeat"}
    assert labels(text) == (list(map(str, CODES)), GROUPS)


@pytest.mark.parametrize("lines", [4, 150])
def test_a_table_between_blocks_of_metadata(lines):
    details = "".join(f'!Series_summary\t"part {i}, of many"\n' for i in range(lines))
    samples = '\n!Sample_title\t"x"\t"y"\t"z"\n!Sample_channel_count\t"1"\t"1"\t"1"\n!begin\n'
    names = [f"{code}_at" for code in CODES]
    assert labels(details + samples + led_by("ID_REF", names, sep="\t") + "!end\n") == (
        names,
        GROUPS,
    )


@pytest.mark.parametrize("repeats", [1, 40])
def test_an_empty_record_keeps_its_number_and_a_blank_line_has_none(repeats):
    data, _ = read("a,b\n1.5,2\n,\n\n" + "3,1\n7,9\n" * repeats)
    assert data.index.tolist() == [0, *range(2, 2 + 2 * repeats)]
    data, _ = read("a,b\n,\n1.5,2\n" + "3,1\n7,9\n" * repeats)
    assert data.index.tolist() == list(range(1, 2 + 2 * repeats))
    data, _ = read("a,b\n1.5,2\n\n" + "3,1\n7,9\n" * repeats + ",\n")
    assert isinstance(data.index, pd.RangeIndex)


def test_the_command_numbers_records_from_1():
    assert labels("a,b\n1,2\n,\n1,3\n9,9\n20,5\n")[0] == ["1", "3", "4", "5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (led_by("plot", CODES), "'plot' holds whole numbers that never repeat"),
        (led_by("barcode", [f"{code % 97:05}" for code in CODES]), "never repeat"),
        (led_by("heat", range(200, 208)), "'heat' holds whole numbers that never repeat"),
        (led_by("dose", range(1, 9)), "'dose' counts up from 1"),
        (led_by("", [1, 1, 2, 5, 3, 2, 1, 4]), "'V1' has no heading"),
        (COUNTS.assign(seen=DAYS).to_csv(index=False), "'seen' .* 45210, which may be dates"),
        (COUNTS.assign(seen=np.add(DAYS, 0.25)).to_csv(index=False), "may be dates"),
        (COUNTS.assign(seen=range(20240101, 20240109)).to_csv(index=False), "may be dates"),
        (led_by("reads", COUNTS.sum(axis=1)), "'reads' is the sum of other columns"),
        (pd.concat([COUNTS.eval("bc = b + c")] * 2).to_csv(index=False), "'bc' is the sum"),
        (COUNTS.assign(description=[*"xyxyxyxy"]).to_csv(index=False), "repeat like categories"),
        (led_by("k", [*"ABCDEFGH"]) + "Totaal,1427,1609,1323\n", r"row 10\) is the sum"),
        (COUNTS.to_csv(index=False) + "1427,1609,1323\n", r"row 10\) is the sum"),
        ("yes,no,no\nno,no,yes\nyes,yes,no\nno,yes,yes\n", "could be the header"),
    ],
)
def test_each_option_that_a_question_offers_settles_it(text, message):
    asked = cluster(text)
    assert asked.exit_code == 2
    assert re.search(message, asked.stderr)
    assert "--stand" not in asked.stderr
    offers = re.findall(r"--(?:no-)?header|--\w+ [\w=]+", asked.stderr)
    assert len(offers) >= 2
    for offer in offers:
        assert cluster(text, *shlex.split(offer)).exit_code == 0, offer


@pytest.mark.parametrize("first", ["A,<0.5,<0.5", "A,n.d.,n.d.", ",<0.5,<0.2"])
def test_a_first_row_of_limits_is_no_row_of_units(first):
    with pytest.raises(ValueError, match=r"In row 2, column 'zn' holds .* units=True"):
        read(f"well,zn,cu\n{first}\nB,1.5,2\nC,4,3\nD,8,1\nE,2,2\n")


def test_the_row_of_units_is_the_users_to_settle():
    assert read("x,y\nkg,cm\n1,2\n5,3\n4,4\n", units=True)[0].x.tolist() == [1, 5, 4]
    assert read("x,y\n(kg),(cm)\n1,2\n5,3\n4,4\n")[0].x.tolist() == [1, 5, 4]
    with pytest.raises(ValueError, match=r"holds '\(kg\)'"):
        read("x,y\n(kg),(cm)\n1,2\n5,3\n4,4\n", units=False)


def test_a_column_of_mostly_limits_is_no_factor():
    with pytest.raises(ValueError, match=r"In row 3, column 'zn' holds '<0\.1'"):
        read("cu,zn\n1,0.7\n4,<0.1\n2,<0.2\n8,<0.1\n5,<0.5\n")


RANDOM = np.random.default_rng(5)
ORDINARY = {
    "Likert": pd.DataFrame(RANDOM.integers(1, 6, (30, 6))).add_prefix("q"),
    "counts": pd.DataFrame(RANDOM.poisson(RANDOM.uniform(2000, 40000, 6), (9, 6))).add_prefix("s"),
    "sorted": COUNTS.sort_values("a", ignore_index=True),
    "heights": COUNTS.assign(a=range(58, 66)),
    "salaries": COUNTS.assign(pay=range(31000, 47000, 2000)),
    "taxonomy": COUNTS.assign(taxonomy=[f"k__B;p__{letter}" for letter in "FPFPFPAA"]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ORDINARY)
@pytest.mark.parametrize("index", [False, True])
def test_ordinary_tables_are_not_asked_about(name, index):
    table = ORDINARY[name]
    found = read_table(io.StringIO(table.to_csv(index=index)))
    pd.testing.assert_frame_equal(found, table, check_dtype=False)


def test_summary_rows_with_names_of_their_own_are_read_as_they_are():
    names = ["N_unmapped", *"BCDEFGH"]
    data, _ = read(led_by("gene", names).replace(",3,9,1", ",3e+05,9e+05,1e+06"))
    assert (list(data.index), data.a.iloc[0]) == (names, 300_000)


@pytest.mark.parametrize("form", ["{}.5*", "({})", "{} ± 0.2", "{}00 g"])
def test_annotated_measurements_do_not_become_names(form):
    with pytest.raises(ValueError, match="In row 2, column 'mass' holds"):
        read(COUNTS.assign(mass=[form.format(i) for i in range(1, 9)]).to_csv(index=False))


def test_a_row_named_total_that_is_not_the_last_gets_a_warning():
    _, record = read("name,a,b\nTotal,12,9\nA,1,2\nB,4,1\nC,2,2\nD,5,4\n")
    assert "'Total' is named like a summary" in record.warnings[0]
