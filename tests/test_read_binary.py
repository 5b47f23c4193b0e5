"""Workbooks, Parquet, .npy and .rds: whole, damaged, mislabelled and oversized."""

import bz2
import datetime
import gzip
import io
import lzma
import struct
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import rdata
from rdata.parser import RObject

import pydiana
from pydiana import Dissimilarity, Tree, diana, dist, read_rds, read_table, write_rds
from pydiana._files import Options, load, rds_bytes
from pydiana._files import content as limits
from pydiana._files.serialization import serialize, unserialize
from pydiana._robjects.objects import encode_object
from pydiana._rvalues import as_text
from pydiana._rvalues.value import doubles, integers, strings

FRAME = pd.DataFrame(
    {
        "x": [0.1, 1.234, np.nan],
        "n": [3, 1, 7],
        "kind": ["u", "東", "u"],
        "ok": [True, False, True],
    },
    index=["a", "é", "c"],
)
# R's merge matrix nests these splits the wrong way round, so the saved record matters.
NESTED = Dissimilarity([1, 4, 3, 6, 8, 10, 7, 5, 2, 9], ["a", "b b", "ç", "東", "e'"], "manhattan")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zstd(content):
    return pa.compress(content, "zstd", asbytes=True)


def assert_same_tree(ours, theirs):
    for field in fields(Tree):
        assert np.array_equal(getattr(ours, field.name), getattr(theirs, field.name)), field.name


FILES = {
    "xlsx": lambda: saved(FRAME.to_excel),
    "parquet": lambda: saved(FRAME.to_parquet),
    "rds": lambda: rds_bytes(FRAME),
    "npy": lambda: saved(lambda file: np.save(file, np.ones((9, 2)))),
}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "rds"])
def test_formats_are_recognised_by_content(suffix):
    data = read_table(io.BytesIO(FILES[suffix]()))
    pd.testing.assert_frame_equal(data, FRAME, check_dtype=False, check_exact=True)
    assert data.ok.dtype == bool


def test_a_workbook_with_a_cover_a_title_years_and_dates():
    day = datetime.date(2024, 1, 31)
    table = [["Sales"], [], [None, "shop", 2019, 2020, "opened"]]
    table += [[None, name, x, 0.125, day] for name, x in (("A", 1.234), (17, "2.5"), ("C", "NA"))]
    content = workbook(About=[["Exported today"]], Sales=table, Other=[["y"], [1], [5]])
    data, record = load(io.BytesIO(content), Options())
    expected = pd.DataFrame({"2019": [1.234, 2.5, np.nan], "2020": 0.125}, ["A", "17", "C"])
    pd.testing.assert_frame_equal(data, expected, check_names=False, check_exact=True)
    assert (record.sheet, record.header_row, record.set_aside) == ("Sales", 3, {"opened": "dates"})
    assert list(read_table(io.BytesIO(content), sheet="other").y) == [1, 5]
    with pytest.raises(ValueError, match="no sheet 'Costs'"):
        read_table(io.BytesIO(content), sheet="Costs")


@pytest.mark.parametrize("cell", ["#DIV/0!", "oops", "1,5"])
def test_a_bad_cell_in_a_workbook_is_named(cell):
    content = workbook(Data=[["x", "y"], [1.234, 2], [cell, 3], [5.678, 1]])
    with pytest.raises(ValueError, match=f"In row 3, column 'x' holds '{cell}'"):
        read_table(io.BytesIO(content))


def test_a_stray_word_that_made_a_typed_column_text_is_named():
    content = saved(pd.DataFrame({"x": ["1.5", "2", "two"], "y": [1, 5, 2]}).to_parquet)
    with pytest.raises(ValueError, match="In row 2, column 'x' holds 'two'"):
        read_table(io.BytesIO(content))


def test_npy_as_data_or_distances():
    def read(array, **options):
        return read_table(io.BytesIO(saved(lambda file: np.save(file, array))), **options)

    array = np.random.default_rng(0).normal(size=(6, 2))
    for stored in (array, np.asfortranarray(array), array.astype(">f8")):
        assert (read(stored).to_numpy() == array).all()
    for stored in (NESTED.values, NESTED.square()):
        assert (read(stored, kind="distances").values == NESTED.values).all()
    with pytest.raises(ValueError, match="pickled"):
        read(np.array([{}, {}]))
    with pytest.raises(ValueError, match="shape"):
        read(np.ones((2, 2, 2)))


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_truncated_files_are_refused(tmp_path, suffix, share):
    content = FILES[suffix]()
    (path := tmp_path / f"cut.{suffix}").write_bytes(content[: int(share * len(content))])
    with pytest.raises(ValueError, match=rf"cut\.{suffix}: .*(cut short|its name promises)"):
        read_table(path)


def test_an_rds_file_cut_anywhere_is_refused():
    content = gzip.decompress(rds_bytes(diana(NESTED)))
    for size in range(len(content)):
        with pytest.raises(ValueError, match="Cannot read"):
            read_rds(io.BytesIO(content[:size]))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("obj", [lambda: diana(NESTED), lambda: FRAME, lambda: NESTED])
def test_a_changed_byte_gives_a_value_or_a_plain_error(obj):
    content = gzip.decompress(rds_bytes(obj()))
    refused = 0
    for position in range(len(content)):
        damaged = bytearray(content)
        damaged[position] ^= 0x05
        try:
            repr(read_rds(io.BytesIO(damaged)))
        except ValueError:
            refused += 1
    assert refused > len(content) / 4


def test_files_of_the_wrong_type(tmp_path):
    (path := tmp_path / "table.xlsx").write_text("<html><body>Not found</body></html>")
    with pytest.raises(ValueError, match=r"not the \.xlsx file that its name promises"):
        read_table(path)
    with pytest.raises(ValueError, match="looks like a workbook"):
        read_rds(io.BytesIO(FILES["xlsx"]()))
    with pytest.raises(ValueError, match="not an Excel workbook"):
        read_table(io.BytesIO(saved(lambda file: np.savez(file, np.ones(3)))))
    with pytest.raises(ValueError, match="holds a tree, not data"):
        read_table(io.BytesIO(rds_bytes(diana(NESTED))))
    with pytest.raises(ValueError, match="has type 'double'"):
        read_rds(io.BytesIO(rds_bytes([1.0, 2.0])))
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd])
def test_the_byte_limit_holds_after_unpacking(monkeypatch, pack):
    content = pack(b"x\n" + b"1\n" * 1000)
    assert len(read_table(io.BytesIO(content))) == 1000
    monkeypatch.setattr(limits, "MAX_BYTES", 2000)
    with pytest.raises(ValueError, match="limit of 2,000 bytes"):
        read_table(io.BytesIO(content))


def test_a_file_that_swells_unusually_is_still_read_whole():
    content = gzip.compress(serialize(encode_object(Dissimilarity(np.ones(1000 * 999 // 2)))))
    assert read_rds(io.BytesIO(content)).values.sum() == 499_500


def test_oversized_files_are_refused_from_their_stated_size(tmp_path, monkeypatch):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 2,147,483,648 bytes"):
        read_table(path)
    with pytest.raises(ValueError, match="limit of 200,000 columns"):
        read_table(io.StringIO("1," * 200_001))

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read_table(io.BytesIO(saved(book.save)))

    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="limit of 10 cells"):
        read_table(io.BytesIO(FILES["parquet"]()))
    monkeypatch.setattr(limits, "MAX_BYTES", len(content := FILES["xlsx"]()))
    with pytest.raises(ValueError, match=r"limit of .* bytes"):
        read_table(io.BytesIO(content))
    with pytest.raises(ValueError, match="read_rds reads at most"):
        write_rds(np.ones(10_000), tmp_path / "big.rds")


def test_far_cells_that_are_only_formatted_do_not_count():
    book = openpyxl.Workbook()
    for row in (["x"], [1], [5]):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    assert list(read_table(io.BytesIO(saved(book.save))).x) == [1, 5]


def test_a_length_larger_than_the_file_allocates_nothing():
    content = serialize(doubles([1.0]))
    with pytest.raises(ValueError, match="cut short"):
        read_rds(io.BytesIO(content[:-12] + struct.pack(">i", 2**31 - 1) + content[-8:]))


def test_a_saved_tree_comes_back_whole(tmp_path):
    tree = diana(NESTED)
    write_rds(tree, path := tmp_path / "tree.rds")
    assert_same_tree(back := read_rds(path), tree)
    assert back.cut(2, nesting="splits").tolist() != back.cut(2).tolist()


def test_a_tree_saved_in_format_version_1_still_opens():
    tree = read_rds(Path(__file__).parent / "data" / "tree-format-1.rds")
    assert tree.names == ("a", "b b", "ç", "東", "e'")
    assert (tree.order.tolist(), tree.height.tolist()) == ([0, 1, 3, 2, 4], [1, 10, 10, 2])
    assert (tree.method, tree.metric, tree.stand) == ("diana", "manhattan", False)
    assert tree.cut(2).tolist() == [0, 0, 1, 1, 1]
    assert tree.cut(2, nesting="splits").tolist() == [0, 0, 1, 0, 1]
    assert [split.seed for split in tree.splits] == [split.seed for split in diana(NESTED).splits]


def test_a_later_format_version_is_refused():
    value = encode_object(diana(NESTED))
    value.attribute("pydiana").data[0] = integers(2)
    with pytest.raises(ValueError, match=r"format version 2.*Upgrade"):
        read_rds(io.BytesIO(serialize(value)))


def test_other_objects_survive_saving():
    from scipy.cluster.hierarchy import linkage

    points = np.random.default_rng(1).normal(size=(30, 2))
    for tree in (
        Tree.from_linkage(linkage(points, "centroid"), method="centroid"),
        diana(points, metric="manhattan", stand=True),
        diana(np.zeros((2, 1))),
    ):
        assert_same_tree(read_rds(io.BytesIO(rds_bytes(tree))), tree)
    for distances in (NESTED, dist(points, "canberra")):
        back = read_table(io.BytesIO(rds_bytes(distances)))
        assert (back.names, back.metric) == (distances.names, distances.metric)
        assert (back.values == distances.values).all()
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
            "ok": pd.array([True, None, False], "boolean"),
            "text": ["NA", None, ""],
            "when": pd.to_datetime(["2024-01-31 10:00", None, "1969-01-01 00:00"]).as_unit("us"),
        }
    )
    pd.testing.assert_frame_equal(read_rds(io.BytesIO(rds_bytes(frame))), frame)


def test_reading_a_csv_loads_no_heavy_library(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,2\n4,3\n")
    code = (
        "import sys, pydiana; pydiana.read_table(sys.argv[1]); "
        "print({'rdata', 'rpy2', 'sklearn', 'matplotlib', 'python_calamine', 'scipy.spatial'}"
        " & set(sys.modules))"
    )
    root = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, cwd=root)
    assert done.stdout.strip() == b"set()"


def test_a_sliced_frame_keeps_the_row_names_that_diana_gives_it(tmp_path):
    sliced = pd.DataFrame({"a": np.arange(20.0) ** 2, "b": 1.5})[10:13]
    pydiana.write_rds(sliced, tmp_path / "t.rds")
    sliced.to_parquet(tmp_path / "t.parquet")
    for name in ("t.rds", "t.parquet"):
        names = tuple(pydiana.read_table(tmp_path / name).index)
        assert names == pydiana.diana(sliced).names == ("10", "11", "12")


def test_an_rds_file_packed_with_zstd():
    content = zstd(gzip.decompress(rds_bytes(FRAME)))
    pd.testing.assert_frame_equal(
        read_rds(io.BytesIO(content)), read_rds(io.BytesIO(FILES["rds"]()))
    )
    with pytest.raises(ValueError, match="cut short"):
        read_rds(io.BytesIO(content[:-9]))


@pytest.mark.parametrize("file_format", ["xdr", "ascii"])
def test_a_workspace_is_read_if_it_holds_one_object(tmp_path, file_format):
    table, path = pd.DataFrame({"x": [0.5, 2.5, 1.0]}), tmp_path / "saved.rda"
    rdata.write_rda(path, {"plots": table}, file_format=file_format)
    assert read_table(path).x.tolist() == read_rds(path).x.tolist() == [0.5, 2.5, 1.0]
    rdata.write_rda(path, {"plots": table, "trees": table}, file_format=file_format)
    with pytest.raises(ValueError, match=r"2 objects \(plots, trees\).*saveRDS"):
        read_table(path)


def test_names_that_r_made_from_numbers_are_spelled_as_in_r():
    numbers = doubles([1e5, 100001, 1e4, 1.2e7, 1e-4, 0.00012, 1 / 3, -np.inf])
    assert as_text(numbers) == [
        *("1e+05", "100001", "10000", "1.2e+07", "1e-04", "0.00012", "0.333333333333333", "-Inf")
    ]
    assert as_text(integers([100000])) == ["100000"]


def test_strings_bypass_rdatas_object_for_each(monkeypatch):
    """Our overrides of rdata's private methods make names about 30 to 100 times quicker."""
    made, create = [], RObject.__init__
    monkeypatch.setattr(RObject, "__init__", lambda *a, **k: made.append(create(*a, **k)))
    names = [f"row {i}" for i in range(500)]
    assert unserialize(serialize(strings(names))).data == names
    assert 0 < len(made) < 10


@pytest.mark.parametrize(
    ("suffix", "option"),
    [
        ("xlsx", {"sep": ";"}),
        ("xlsx", {"encoding": "cp1252"}),
        ("parquet", {"skip": 0}),
        ("rds", {"header": False}),
        ("rds", {"sheet": "Data"}),
        ("npy", {"decimal": ","}),
    ],
)
def test_an_option_for_another_format_is_an_error(suffix, option):
    with pytest.raises(ValueError, match=f"so {next(iter(option))} has no effect"):
        read_table(io.BytesIO(FILES[suffix]()), **option)


def test_a_table_in_place_of_a_path_is_an_error():
    with pytest.raises(ValueError, match=r"It is a DataFrame\. Give a path"):
        read_table(FRAME)


def test_arrow_backed_columns_in_parquet():
    content = saved(FRAME.convert_dtypes(dtype_backend="pyarrow").to_parquet)
    _, record = load(io.BytesIO(content), Options())
    assert record.columns == {"x": "numeric", "n": "numeric", "kind": "factor", "ok": "logical"}
