"""The reading options that the commands share."""

import json

import click
import pytest
from click.testing import CliRunner

from pydiana._cli import main
from pydiana._cli.reading_options import reading_options
from pydiana._cli.recipe_options import load_data

TABLE = "name;a;b;c;size\nA;1,5;0;1;low\nB;2;1;0;high\nC;4;1;1;mid\n"


def run(*arguments, table=TABLE):
    group = type(main)()

    @group.command()
    @reading_options
    def show(reading):
        data, record, steps = load_data("-", reading, {"metric": None})
        types, weights = record.types or None, steps["weights"]
        click.echo(json.dumps([list(data.index), list(data), types, weights]))

    return CliRunner().invoke(group, ["show", *arguments], input=table)


def test_how_the_file_was_read_goes_to_standard_error():
    result = run()
    assert json.loads(result.stdout) == [["A", "B", "C"], ["a", "b", "c", "size"], None, None]
    assert result.stderr.splitlines() == [
        "Read standard input: 3 rows, 4 columns",
        "  Format: ascii text, semicolon-separated, decimal comma, header in row 1",
        "  Row names: name",
        "  Numeric: a, b, c",
        "  Factor: size",
    ]


def test_columns_types_and_weights():
    result = run("--drop", "5", "--type", "asymm=B,c", "--weight", "a=2.5")
    assert json.loads(result.stdout)[1:] == [
        ["a", "b", "c"],
        {"asymm": ["b", "c"]},
        {"a": 2.5},
    ]
    assert "Set aside: size (as asked)" in result.stderr
    assert "Ordered: size" in run("--levels", "size=low,mid,high").stderr
    assert json.loads(run("--no-names", "--keep", "a").stdout)[:2] == [[0, 1, 2], ["a"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--type", "asymm"], "TYPE=A,B"),
        (["--weight", "a=heavy"], "The weight of a is 'heavy'"),
        (["--weight", "a=-1"], "The weight of a"),
        (["--weight", "2=1"], "by its heading"),
        (["--weight", "name=1"], "no clustered column 'name'"),
        (["--keep", "0"], "no column 0"),
        (["--names", "a", "--no-names"], "contradict"),
        (["--type", "ordered=size"], "--levels size=low,high,mid"),
        (
            ["--decimal", "."],
            "--decimal ., or read the column as categories with --type factor=a",
        ),
    ],
)
def test_mistakes_end_with_status_2_and_flags_as_remedies(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_control_codes_in_headings_do_not_reach_the_terminal():
    shown = run("--encoding", "utf-8", table="\x1b[31mx,y\n1,2\n5,3\n").stderr
    assert "Numeric: \\x1b[31mx, y" in shown
