import runpy
from pathlib import Path

import pytest
from matplotlib import pyplot

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.py"))
# The tutorials' figures are R's; see tests/tutorials.py for the inputs.
PRINTS = {
    "bank_customers": ["Sizes [47, 33, 40]; silhouette 0.126; dc 0.7642", "[44, 31, 45]"],
    "banner_and_dendrogram": ["Tree(24 objects"],
    "gene_patterns": ["11 genes are in small clusters", "(ARI): 1.00"],
    "safety_incidents": ["sizes [35, 50, 15]; silhouette 0.1092", "shift is night"],
    "scipy_and_seaborn": ["scipy keeps R's leaf order: True", "seaborn keeps R's leaf order: True"],
    "shop_users": ["sizes [5, 15, 40]; silhouette 0.5691", "k = 2 has the highest"],
}


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_prints_the_known_answer(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    runpy.run_path(str(script), run_name="__main__")
    pyplot.close("all")
    printed = capsys.readouterr().out
    for expected in PRINTS[script.stem]:
        assert expected in printed
