"""CSV and its relatives, as people and programs really write them."""

import gzip
import hashlib
import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pydiana import Dissimilarity, read_table
from pydiana._files import Options, labels_csv, load

CLEAN = "name,age,income,colour\nAnna,34,5200.5,red\nBjörn,41,NA,blue\nChloé,29,1200.75,red\nDev Patel,55,9800,None\n"  # noqa: E501
EXPECTED = pd.DataFrame(
    {
        "age": [34, 41, 29, 55],
        "income": [5200.5, np.nan, 1200.75, 9800],
        "colour": ["red", "blue", "red", "None"],
    },
    index=["Anna", "Björn", "Chloé", "Dev Patel"],
)
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return load(io.BytesIO(data), Options(**options))


def frame(content, **options):
    return read(content, **options)[0]


SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("5200", "5.200").replace("9800", "9.800"),
    "thousands commas": CLEAN.replace("5200.5", '"5,200.5"').replace("9800", '"9,800"'),
    "thousands spaces": EUROPEAN.replace("5200", "5\u00a0200"),
    "currency": CLEAN.replace("5200", "$5200"),
    "full-width digits": CLEAN.replace("34", "３４"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "spaces after commas": CLEAN.replace(",", ", ").replace("red", '"red"'),
    "trailing separators": CLEAN.replace("\n", ",\n") + ",,,,\n",
    "empty rows": "\n" + HEADER + "\n" + "  \n".join(ROWS),
    "title": "Survey, wave 2\n\n" + CLEAN,
    "padded title": "Survey;;;\n;;;\n" + EUROPEAN,
    "export details": "Exported,2024-01-01\nRows,4\n" + CLEAN,
    "group names": ",Person,Money,\n" + CLEAN,
    "units": HEADER + ",years,USD,\n" + BODY,
    "footnote": CLEAN + "\nSource: the 2020 census\n",
    "totals": CLEAN + "Total,159,16201.25,\n",
    "separator line": "sep=;\n" + EUROPEAN,
    "code fence": "```csv\n" + CLEAN + "```\n",
    "blank corner": CLEAN.removeprefix("name"),
    "no corner": CLEAN.removeprefix("name,"),
    "numbered rows": "," + HEADER + "".join(f"{i},{row}" for i, row in enumerate(ROWS, 1)),
    "split accents": CLEAN.replace("é", "e\u0301"),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "ANSI": EUROPEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_each_way_of_saving_gives_the_clean_result(form):
    pd.testing.assert_frame_equal(frame(SAVED_AS[form]), EXPECTED, check_names=False)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        pytest.param(
            "cp1252",
            ["Zürich", "Genève", "Málaga"],
            marks=pytest.mark.xfail(strict=True, reason="so few accents also fit cp1250"),
        ),
        ("cp1252", ["Anna", "Björn", "Chloé"]),
        ("cp1252", ["Crème à 2 francs", "Crème à 3 francs", "Crème à 4 francs"]),
        ("cp1252", ["São Paulo", "Brasília", "Goiânia"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1250", ["Plzeň", "Ústí", "Třebíč"]),
        ("big5", ["臺北", "高雄", "臺中", "新竹"]),
        ("cp1251", ["Москва", "Казань", "Омск"]),
        ("cp932", ["東京", "大阪", "さっぽろ"]),
        ("gbk", ["北京", "上海", "广州"]),
        ("cp949", ["서울", "부산", "대구"]),
    ],
)
def test_excel_code_pages_are_read_and_the_guess_is_stated(encoding, names):
    text = "city,x\n" + "".join(f"{name},{i}.5\n" for i, name in enumerate(names))
    data, record = read(text.encode(encoding))
    assert list(data.index) == names
    assert "not Unicode" in record.warnings[0]


def test_a_given_encoding_is_used_or_refused():
    content = "city,x\nŁódź,1.5\nKraków,2\n".encode("cp1250")
    assert frame(content, encoding="cp1250").index[0] == "Łódź"
    with pytest.raises(ValueError, match="Line 2 is not utf-8"):
        read(content, encoding="utf-8")
    with pytest.raises(ValueError, match="no encoding 'klingon'"):
        read(content, encoding="klingon")


@pytest.mark.parametrize("rows", [10, 3000])
@pytest.mark.parametrize(("sep", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_numbers_are_correctly_rounded(rows, sep, mark):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 3)) * 10.0 ** rng.integers(-300, 300, size=(rows, 3))
    values[1] = 5e-324, 2.2250738585072011e-308, 1.7976931348623157e308
    lines = [sep.join("abc")] + [sep.join(map(repr, row)) for row in values.tolist()]
    assert (frame("\n".join(lines).replace(".", mark)).to_numpy() == values).all()


@pytest.mark.parametrize("ending", ["", "\n\nSource: somewhere\n", ",,\n"])
def test_long_files_follow_the_same_rules_as_short_ones(ending):
    rows = [f'"row, {i}",{i % 7}.5,{"NA" if i == 150 else i % 3}\n' for i in range(200)]
    rows.insert(100, "\n")
    text = "A title\n\nname,x,y\n" + "".join(rows) + ending
    data = frame(text)
    assert list(data.index) == [f"row, {i}" for i in range(200)]
    assert list(data.x) == [i % 7 + 0.5 for i in range(200)]
    assert np.flatnonzero(data.y.isna()).tolist() == [150]
    with pytest.raises(ValueError, match="In row 155, column 'y' holds 'oops'"):
        read(text.replace("NA", "oops"))
    with pytest.raises(ValueError, match="Row 155 has 4 cells, but the table has 3"):
        read(text.replace("NA", "1,2"))
    with pytest.raises(ValueError, match="Row 155 has a quotation mark"):
        read(text.replace("NA", '"1'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("41", "forty"), "In row 3, column 'age' holds 'forty'"),
        (CLEAN.replace("34", "?"), "In row 2, column 'age' holds '\\?'"),
        (CLEAN.replace("NA", "None"), "column 'income' holds 'None', which is not a number"),
        ("x,y\n1.5,2\nabc,4\n5,7\n8,1\n9,3\n", "In row 3, column 'x' holds 'abc'"),
        ("name,x\nA,abc\nB,2\nC,5\nD,1\n", "In row 2, column 'x' holds 'abc'"),
        ("x,w\n1,5 kg\n4,7 kg\n2,9 kg\n2,1.5 kg\n", "column 'w' holds '5 kg'"),
        ('x,y\n"1,234",2\n"5,678",4\n', "'1,234', whose mark may set off decimals or thousands"),
        ("x;y\n1.234;2\n5.678;4\n", "'1.234', whose mark"),
        ("x;y\n1,5;2.5\n2,5;3\n4,5;1\n", "'2.5', but the file is read with a decimal comma"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "header in row 1 has 2 cells, but the rows have 4"),
        ("x,y\n1,5,2\n1,7,4\n", "header in row 1 has 2 cells, but the rows have 3"),
        (CLEAN.replace("41,", ""), "Row 3 has 3 cells, but the table has 4"),
        ("1.5,abc,3\n2,3,4\n5,1,2\n", "could be the header or a row of data"),
        ("0,1,2\n3,1,1\n2,5,4\n", "could be the header or a row of data"),
        ("gene,1,2,3\ng1,0.5,0.1,2\ng2,1.5,3,2\n", "could be the header"),
        ("land,2019\nA,1\nB,5\n", "could be the header"),
        ("x,y\n1,1\n1,2\n2,1\n2,2\n6,6\n", "row 6.*may be totals"),
        ("x\n1\n1e5%\n4\n", "holds '1e5%'"),
        (HEADER, "no rows of data"),
        ("", "empty"),
        (" \n\n", "no cells"),
        ("when\n2024-01-01\n2024-02-01\n", "No column is left"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    ],
)
def test_bad_or_ambiguous_files_name_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "columns", "index"),
    [
        ("1,2\n3,5\n", {}, {"V1": [1, 3], "V2": [2, 5]}, None),
        ("A,1,1\nB,8,2\n", {}, {"V2": [1, 8], "V3": [1, 2]}, ["A", "B"]),
        (",2\n3,5\n4,1\n", {"drop": 0}, {"V2": [2, 5, 1]}, None),
        ("x\n1,5\n2\n3,25\n", {}, {"x": [1.5, 2, 3.25]}, None),
        ("x\n1\n2\n3\n4\n5\n", {}, {"x": [1, 2, 3, 4, 5]}, None),
        ("# a b\n1  2\n 3 5\n", {}, {"a": [1, 3], "b": [2, 5]}, None),
        ("0,1\n0.5,1.5\n2.5,0.1\n", {}, {"0": [0.5, 2.5], "1": [1.5, 0.1]}, None),
        (",0,1\n0,4,4\n1,5,9\n", {}, {"0": [4, 5], "1": [4, 9]}, None),
        ("land,2019,2020\nA,1,5\nB,4,2\n", {}, {"2019": [1, 4], "2020": [5, 2]}, ["A", "B"]),
        ("0,1,2\n3,1,1\n", {"header": False, "keep": [1]}, {"V2": [1, 1]}, None),
        ("A,1,,,\nB,4,5,6,1\nC,7,1,2,1\n", {"keep": 1}, {"V2": [1, 4, 7]}, [*"ABC"]),
        ("x,y,\n1,2,\n3,5,check\n", {}, {"x": [1, 3], "y": [2, 5]}, None),
        ("a,a\n1,2\n4,3\n", {}, {"a": [1, 4], "a.1": [2, 3]}, None),
        ("id,x\n007,1\n012,4\n", {}, {"x": [1, 4]}, ["007", "012"]),
        ("code,x\nNA,1\nDE,4\n", {}, {"x": [1, 4]}, ["NA", "DE"]),
        ("x,name\n1,A\n4,B\n7,A\n", {}, {"x": [1, 4, 7]}, ["A", "B", "A"]),
        ("a,b\n1,u\n2,u\n5,v\n", {}, {"a": [1, 2, 5], "b": ["u", "u", "v"]}, None),
        ("Survey\n\na,b\nu,p\nu,q\n", {}, {"a": ["u", "u"], "b": ["p", "q"]}, None),
        ("x,s\n1,F\n4,F\n", {}, {"x": [1, 4], "s": ["F", "F"]}, None),
        ("x,s\n1,T\n4,F\n", {}, {"x": [1, 4], "s": [True, False]}, None),
        ("x;s\n1;WAHR\n4;falsch\n", {}, {"x": [1, 4], "s": [True, False]}, None),
        ("x\n12.5%\n7%\n", {}, {"x": [0.125, 0.07]}, None),
        ('"x"\n"say \\"hi\\"" 1\n"b" 4\n', {}, {"x": [1, 4]}, ['say "hi"', "b"]),
        ('p,x\n"C:\\",1\n"D:\\",4\n', {}, {"x": [1, 4]}, ["C:\\", "D:\\"]),
        ("f,x\nA,1\nB,2\nC,9\nD,4\nTotal,7\n", {}, {"x": [1, 2, 9, 4, 7]}, [*"ABCD", "Total"]),
        ("x;y\n1.234;2\n5;4\n", {"decimal": ","}, {"x": [1234, 5], "y": [2, 4]}, None),
        ("x:y\n1:2\n5:4\n", {"sep": ":"}, {"x": [1, 5], "y": [2, 4]}, None),
        ("a,b\nx,y\n1,2\n5,4\n9,9\n", {"skip": 1, "footer": 1}, {"x": [1, 5], "y": [2, 4]}, None),
        ("k,x\nA,1\nB,4\n", {"names": False}, {"k": ["A", "B"], "x": [1, 4]}, None),
        ("k,x\n1.5,1\n2,4\n", {"names": "K"}, {"x": [1, 4]}, ["1.5", "2"]),
        ("x,y\n1,NA\n-9,NA\n4,b\n", {"missing": "-9", "keep": "y"}, {"y": ["NA", "NA", "b"]}, None),
        (
            "n,x\n1,0\n2,0\n3+,1\n",
            {"types": {"factor": "n"}, "drop": 1},
            {"n": ["1", "2", "3+"]},
            None,
        ),
        ("d,x\n1970-01-03,1\n1970-02-01,4\n", {"keep": "d,x"}, {"d": [2, 31], "x": [1, 4]}, None),
    ],
)
def test_small_tables(content, options, columns, index):
    data = frame(content, **options)
    assert data.to_dict("list") == columns
    assert (None if isinstance(data.index, pd.RangeIndex) else list(data.index)) == index


def test_missing_codes_and_levels():
    text = "x,size\n-9.0,large\n?,small\nNA,\n2,large\n"
    data = frame(text, missing=["-9", "?"], levels={"size": ["small", "medium", "large"]})
    assert data.x.isna().tolist() == [True, True, True, False]
    assert data["size"].cat.ordered
    assert data["size"].cat.codes.tolist() == [2, 0, -1, 2]
    with pytest.raises(ValueError, match="In row 3, column 'size' holds 'small'"):
        read(text, missing="?", levels={"size": ["medium", "large"]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "agee"}, "no column 'agee'. Choose from 'name', 'age'"),
        ({"drop": 9}, "no column 9"),
        ({"types": {"nominal": "age"}}, "Unknown column type"),
        ({"types": {"symm": "age", "asymm": "age"}}, "declared both"),
        ({"types": {"numeric": "colour"}}, "holds 'red', which is not a number"),
        ({"types": {"ordered": "colour"}}, "List its levels"),
        ({"sep": "::"}, "one character"),
        ({"header": 2}, "use skip"),
        ({"skip": 1.5}, "skip is 1.5"),
        ({"footer": True}, "footer is True"),
        ({"sep": 9}, "sep is 9"),
        ({"names": True}, "True is no column"),
        ({"names": ["name", "age"]}, "one column's heading"),
        ({"keep": 1.5}, "1.5 is no column"),
        ({"missing": -99}, "missing is -99"),
        ({"types": ["age"]}, "Give a mapping"),
        ({"levels": {"colour": "red,blue"}}, "as a list"),
        ({"sheet": 0}, "format is text, so sheet has no effect"),
        ({"kind": "distances"}, "4 rows and 3 columns|not a number|no distances|square"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


SURVEY = "row,customer_id,town,when,x,kind,blank,notes\n" + "".join(
    f"{i + 1},{900 - 7 * i},town {i},{i + 10}/01/2024,{i * i}.5,{'ab'[i % 2]},,seen\n"
    for i in range(6)
)


def test_the_record_tells_what_was_set_aside_and_keeps_its_values():
    data, record = read(SURVEY)
    assert record.columns == {"x": "numeric", "kind": "factor"}
    assert record.set_aside == {
        "row": "row numbers",
        "customer_id": "identifiers",
        "when": "dates",
        "blank": "no values",
        "notes": "remarks",
    }
    assert record.aside.index.equals(data.index)
    assert record.aside.customer_id["town 1"] == 893
    assert record.sha256 == hashlib.sha256(SURVEY.encode()).hexdigest()
    assert json.loads(json.dumps(record.as_dict()))["rows"] == 6
    assert record.lines()[:3] == [
        "Read the stream: 6 rows, 2 columns",
        "Format: ascii text, comma-separated, decimal point, header in row 1",
        "Row names: town",
    ]


def test_read_table_warns_of_its_guesses_but_not_of_what_was_asked():
    with pytest.warns(UserWarning, match=r"Set aside 'row' \(row numbers\)"):
        read_table(io.StringIO(SURVEY))
    with pytest.warns(UserWarning, match="both 'Red' and 'red'"):
        read_table(io.StringIO(CLEAN.replace("red", "Red", 1)))
    with warnings.catch_warnings(action="error"):
        assert list(read_table(io.StringIO(SURVEY), keep=["x", "row"])) == ["x", "row"]
        read_table(io.StringIO(SAVED_AS["numbered rows"]))


def test_a_stray_word_in_a_dropped_column_does_no_harm():
    assert list(frame(CLEAN.replace("41", "forty"), drop="age")) == ["income", "colour"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",a,b,c\na,0,1,2\nb,1,0,3.5\nc,2,3.5,0\n", ("a", "b", "c")),
        ("a b c\na 0 1 2\nb 1 0 3.5\nc 2 3.5 0\n", ("a", "b", "c")),
        ("a,b,c\n0,1,2\n1,0,3.5\n2,3.5,0\n", ("a", "b", "c")),
        (",c,a,b\na,2,0,1\nb,3.5,1,0\nc,0,2,3.5\n", ("a", "b", "c")),
        (",a,b,c\na,0,,\nb,1,0,\nc,2,3.5,0\n", ("a", "b", "c")),
        (",a,b,c\na,,1,2\nb,,,3.5\nc,,,\n", ("a", "b", "c")),
        (";a.x;b;c\na x;0;1;2\nb;1;0;3,5\nc;2;3,5;0\n", ("a x", "b", "c")),
        (",10,25,30\n10,0,1,2\n25,1,0,3.5\n30,2,3.5,0\n", ("10", "25", "30")),
        ('"","1","2","3"\n"1",0,1,2\n"2",1,0,3.5\n"3",2,3.5,0\n', None),
    ],
)
def test_labelled_distance_matrices(content, names):
    distances, record = read(content)
    assert isinstance(distances, Dissimilarity)
    assert (distances.values.tolist(), distances.names) == ([1, 2, 3.5], names)
    assert record.lines()[0].endswith("distances between 3 objects")
    assert isinstance(frame(content, kind="data"), pd.DataFrame)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",a,b\na,1,0.5\nb,0.5,1\n", "row 'a' has 1 on the diagonal"),
        (",a,b\na,0,2\nb,3,0\n", r"row 'a', column 'b' is 2\.0, but row 'b', column 'a' is 3"),
        (",a,b\na,0,-2\nb,-2,0\n", "negative"),
        (",a,b,c\na,0,1,2\nb,1,0,x\nc,2,3,0\n", "In row 3, column 'c' holds 'x'"),
        ("0,7,2\n7,0,3\n2,3,0\n", "no labels to show that it holds distances"),
    ],
)
def test_doubtful_distance_matrices_are_refused(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_no_name_in_a_labels_file_starts_a_formula():
    names = ["=1+1", "+a", "-b", "@c", "\t=d", 'e,"f"', "'t Hooft", "plain"]
    assert labels_csv(names, [1] * 8).splitlines() == [
        "name,cluster",
        *("'=1+1,1", "'+a,1", "'-b,1", "'@c,1", '"\'\t=d",1', '"e,""f""",1'),
        *("'t Hooft,1", "plain,1"),
    ]
    assert labels_csv(None, np.array([2, 1])) == "name,cluster\n1,2\n2,1\n"


AWKWARD = ["NA", "007", "1", "2", "1,5", "Total", "name", "2024-01-01", "TRUE", "# a", "'=x", "```"]
NAMES = st.sampled_from(AWKWARD) | st.text("ab1=+-@'\"\\,;|. \t\r\né\u0301東", max_size=5)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(NAMES, st.integers(1, 3)), min_size=2, max_size=7), st.sampled_from([1, 40])
)
def test_a_labels_file_reads_back_to_the_same_names(rows, repeats):
    names, clusters = map(list, zip(*rows * repeats, strict=True))
    data = frame(labels_csv(names, clusters))
    assert (list(data.index), list(data.cluster)) == (names, clusters)


@pytest.mark.filterwarnings("error")
def test_unheaded_row_numbers_do_not_take_a_real_columns_name(tmp_path):
    path = tmp_path / "from_r.csv"
    path.write_text('"","V1","V2"\n"1",5,6\n"2",7,8\n"3",2,1\n')
    assert read_table(path).to_dict("list") == {"V1": [5, 7, 2], "V2": [6, 8, 1]}
    assert list(read_table(path, drop="V1")) == ["V2"]
