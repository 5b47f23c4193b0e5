import contextlib
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import squareform
from sklearn.datasets import load_wine

import pydiana
from pydiana._cli import main

POINTS = "name,x,y\nA,1,1\nB,1,2\nC,2,1\nD,8,8\nE,8,9\nF,9,8\nG,20,2\nH,21,2\nI,20,3\n"
LABELS = "name,cluster\nA,1\nB,1\nC,1\nD,2\nE,2\nF,2\nG,3\nH,3\nI,3\n"
COMMAND = [sys.executable, "-m", "pydiana", "cluster"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(pydiana.__file__).parents[1]))
    Path("points.csv").write_text(POINTS)
    Path("mixed.csv").write_text("a,b\n1.5,u\n2,u\n5,v\n4.5,v\n3,u\n")
    square = squareform([1, 4, 3, 6, 8, 10, 7, 5, 2, 9])  # R nests its top splits wrongly
    pd.DataFrame(square, list("abcde"), list("abcde")).to_csv("distances.csv")


def run(line, status=0, **keywords):
    result = CliRunner().invoke(main, ["cluster", *shlex.split(line)], **keywords)
    assert result.exit_code == status, (result.output, result.exception)
    return result


def clusters(line, **keywords):
    rows = run(f"{line} --labels -", **keywords).stdout.splitlines()[1:]
    return [int(row.rpartition(",")[2]) for row in rows]


def test_it_prints_dc_and_sizes_and_writes_the_labels():
    result = run("points.csv -k 3 --labels out/labels.csv")
    assert f"(dc): {pydiana.diana(pydiana.read_table('points.csv')).dc:.4f}\n" in result.stdout
    assert "Cluster sizes: 3, 3, 3\n" in result.stdout
    assert "nesting" not in result.output
    assert "Read points.csv: 9 rows, 2 columns" in result.stderr
    assert Path("out/labels.csv").read_text() == LABELS


def test_piped_labels_have_standard_output_to_themselves():
    result = run("- -k 3 --labels - --tree tree.nwk", input=POINTS)
    assert result.stdout == LABELS
    assert "Cluster sizes: 3, 3, 3" in result.stderr


def test_piped_labels_are_utf8_on_any_terminal():
    Path("names.csv").write_text("name,x\n東京,1\nКиїв,2\n=1+1,9\n", encoding="utf-8")
    done = subprocess.run(
        [*COMMAND, "names.csv", "-k", "2", "--labels", "-"],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert done.stdout.decode() == "name,cluster\n東京,1\nКиїв,1\n'=1+1,2\n"


def test_without_k_it_picks_one_and_says_why():
    out = run("points.csv").stdout
    assert "k = 3 has the highest mean silhouette width" in out
    assert "Cluster sizes: 3, 3, 3" in out


def test_a_cut_by_height_keeps_together_what_is_at_that_height():
    assert clusters("- --height 1", input="x\n0\n1\n10\n11\n") == [1, 1, 2, 2]
    assert clusters("- --height 0", input="x\n0\n1\n10\n11\n") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--stand", {"stand": True}),
        ("--metric Manhattan", {"metric": "manhattan"}),
        ("--metric gower --weight y=3", {"metric": "gower", "weights": {"y": 3}}),
        ("--type logratio=x --jobs 1", {"types": {"logratio": ["x"]}}),
    ],
)
def test_options_give_the_librarys_tree(options, keywords):
    run(f"points.csv -k 2 {options} --tree tree.rds --tree tree.nwk")
    expected = pydiana.diana(pydiana.read_table("points.csv"), **keywords)
    saved = pydiana.read_rds("tree.rds")
    assert saved.height.tolist() == expected.height.tolist()
    assert (saved.names, saved.seeds.tolist()) == (expected.names, expected.seeds.tolist())
    assert Path("tree.nwk").read_text() == expected.to_newick() + "\n"


def test_mixed_columns_mean_gower():
    assert "Gower" in run("mixed.csv -k 2").stdout
    assert clusters("mixed.csv -k 2") == [1, 1, 2, 2, 1]


def test_precomputed_marks_an_unlabelled_matrix_as_distances():
    np.save("d.npy", pydiana.dist(pydiana.read_table("points.csv")).square())
    assert clusters("d.npy -k 3 --metric precomputed") == [1, 1, 1, 2, 2, 2, 3, 3, 3]


def test_it_says_when_rs_nesting_is_not_the_real_one_and_offers_the_other():
    assert clusters("distances.csv -k 2") == [1, 1, 2, 2, 2]
    assert clusters("distances.csv -k 2 --nesting splits") == [1, 1, 2, 1, 2]
    assert "with sizes 3, 2, use --nesting splits." in run("distances.csv -k 2").stdout
    assert "with sizes 2, 3, use --nesting r." in run("distances.csv -k 2 --nesting splits").stdout
    assert "nesting" not in run("distances.csv -k 3").stdout


def test_it_warns_when_one_column_decides_the_clusters():
    table = "age,income,visits\n25,20000,3\n60,21000,9\n30,90000,4\n"
    assert "'income' holds >99% of the variance" in run("- -k 2", input=table).stderr
    assert "variance" not in run("- -k 2 --stand", input=table).stderr


def test_identical_rows_have_no_coefficient_and_parting_them_draws_a_warning():
    result = run("- -k 2", input="x,y\n1,5\n1,5\n1,5\n")
    assert "(dc): undefined" in result.stdout
    assert "must part identical rows" in result.stderr


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        ("-k 5 --seed 3", {"n_clusters": 5, "random_state": 3}),
        (
            "-k 5 --stand --neighbors 30",
            {"n_clusters": 5, "scaling": "standard", "n_neighbors": 30},
        ),
        ("-k 5 --metric cosine", {"n_clusters": 5, "metric": "cosine"}),
        ("-k 5 --metric minkowski -p 3", {"n_clusters": 5, "metric": "minkowski", "p": 3}),
        ("-k 5 --affinity unweighted", {"n_clusters": 5, "affinity": "unweighted"}),
    ],
)
def test_the_spectral_method_gives_the_estimators_clusters(options, settings):
    wine = load_wine(as_frame=True).data
    wine.to_csv("wine.csv", index=False)
    model = pydiana.ApolloniusSpectral("auto", random_state=0).set_params(**settings).fit(wine)
    by_first_appearance = pd.factorize(model.labels_)[0] + 1
    assert clusters(f"wine.csv --method spectral {options}") == by_first_appearance.tolist()


def test_the_spectral_method_takes_mixed_tables_and_distances():
    wine = load_wine(as_frame=True).data.iloc[::3, :4].rename(index="w{}".format)
    wine["kind"] = np.where(wine["ash"] > 2.4, "dark", "pale")
    wine.to_csv("wine.csv")
    given = pydiana.daisy(wine, weights={"kind": 0.1})
    pd.DataFrame(given.square(), wine.index, wine.index).to_csv("gower.csv")
    labels = pydiana.ApolloniusSpectral(4, random_state=0).fit_predict(given)
    for source, words in [("wine.csv --weight kind=0.1", "Gower"), ("gower.csv", "the given")]:
        found = clusters(f"{source} --method spectral -k 4 --report page.html --resamples 3")
        assert found == (pd.factorize(labels)[0] + 1).tolist()
        page = Path("page.html").read_text("utf-8")
        assert f"neighbours by {words} distances" in page
        assert "over 3 resamples" in page


def test_the_spectral_method_takes_a_network():
    links = np.kron(np.eye(2), np.ones((4, 4))) - np.eye(8)
    links[3, 4] = links[4, 3] = 1
    pd.DataFrame(links, list("abcdefgh"), list("abcdefgh")).to_csv("links.csv")
    found = clusters("links.csv --method spectral --affinity precomputed -k 2")
    assert found == [1, 1, 1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.csv", "Cannot read absent.csv"),
        ("points.csv -k 10", "Give -k from 1 to 9"),
        ("points.csv -k 0", "0 is not in the range"),
        ("points.csv --height nan", "NaN"),
        ("points.csv -k 2 --height 3", "Give one of them"),
        ("points.csv --metric manhatan", "Did you mean 'manhattan'"),
        ("points.csv --tree tree.png", "End it in .rds"),
        ("points.csv --report -", "Only --labels"),
        ("points.csv --resamples 5", "Add --report"),
        ("points.csv --neighbors 5", "--neighbors applies only to --method spectral"),
        ("points.csv --method spectral --height 2", "--height applies only to --method diana"),
        ("points.csv --method spectral --affinity precomputed --stand", "--stand cannot apply"),
        ("mixed.csv --method spectral --metric cosine", "column 'b'"),
        ("mixed.csv --metric euclidean", "column 'b'"),
        ("distances.csv --method spectral --stand", "The input is dissimilarities"),
        ("distances.csv --stand", "The input is dissimilarities"),
        ("points.csv --report ./points.csv", "would overwrite the input"),
        ("points.csv --report labels.csv", "Two outputs"),
        ("points.csv --report mixed.csv/page.html", "not a writable folder"),
        ("points.csv --report .", "is a directory"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(f"{line} --labels labels.csv", status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_two_rows_need_a_k():
    assert "Give -k" in run("-", status=2, input="x,y\n1,5\n7,2\n").stderr


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_the_input_is_not_overwritten(link):
    with contextlib.suppress(OSError):
        link("points.csv", "alias.csv")
    if sys.platform == "win32" and not Path("alias.csv").exists():
        pytest.skip("this Windows makes no symbolic links")
    assert "would overwrite the input" in run("points.csv --labels alias.csv", status=2).stderr


def test_a_file_redirected_to_standard_input_is_not_overwritten():
    with Path("points.csv").open() as source:
        done = subprocess.run([*COMMAND, "-", "--labels", "points.csv"], stdin=source)
    assert done.returncode == 2
    assert Path("points.csv").read_text() == POINTS


def test_outputs_are_written_together_or_not_at_all(monkeypatch):
    Path("labels.csv").write_text("earlier")
    write = Path.write_bytes

    def fill_the_disk(path, data):
        if data.startswith(b"("):
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    before = set(Path().iterdir())
    assert "No space left" in run("points.csv --labels labels.csv --tree t.nwk", status=2).stderr
    assert Path("labels.csv").read_text() == "earlier"
    assert set(Path().iterdir()) == before


def test_a_long_fit_shows_progress_on_a_terminal_and_ctrl_c_writes_nothing():
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    np.save("long.npy", np.random.default_rng(0).normal(size=(100_000, 8)))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [*COMMAND, "long.npy", "--jobs", "1", "--labels", "labels.csv"],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner may ignore it
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(screen, 1000)  # raises if the command ends with no bar
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == 130
    assert not Path("labels.csv").exists()


def test_help_loads_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "--report" in done.stdout
    assert "numpy" not in done.stderr
