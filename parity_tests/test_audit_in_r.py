"""Every recipe gives in R what the audit says it gives, and the script reaches the verdict."""

import itertools
import os
import subprocess

import numpy as np
import pandas as pd
import pytest

import pydiana
from benchmarks.audit_proof import HERE, judge, publish
from pydiana._audit.claim_as_read import ClaimAsRead
from pydiana._audit.figures import Figures
from pydiana._audit.meanings import clear_of_departures
from pydiana._audit.search_space import SearchSpace
from pydiana._audit.trials import rerun
from pydiana._input import as_table
from pydiana._recipe.r_code import r_fit, r_selection
from pydiana._recipe.r_literals import r_data
from pydiana._recipe.recipe_for import recipe_for
from pydiana._recipe.selection import identifying_numbers, selected
from pydiana._report.audit_script import audit_script
from tests.test_audit_search import ANALYSES

pytestmark = pytest.mark.live_r


def tables():
    random = np.random.default_rng(0)
    survey = pd.DataFrame(random.integers(0, 5, (24, 5)), columns=list("abcde"))
    decimals = (survey / 10 + 0.3).rename(index=lambda i: f"r{i * 7 % 24}")
    gaps = decimals.mask(np.eye(24, 5, dtype=bool)).assign(constant=0.1)
    mixed = survey.iloc[:, :3].assign(
        colour=random.choice(["red", "green", "blue", None], 24),
        grade=pd.Categorical(random.choice(["c", "a"], 24), list("cbad"), ordered=True),
        flag=random.random(24) < 0.4,
        always=True,
    )
    return {"survey": survey, "decimals": decimals, "gaps": gaps, "mixed": mixed}


@pytest.mark.parametrize("name", tables())
def test_each_recipe_equals_its_r_code_bit_for_bit(name):
    from rpy2 import robjects

    weights = {"a": 2.5} if name == "mixed" else None
    table, checked = clear_of_departures(as_table(tables()[name])), 0
    space = SearchSpace(
        table, [recipe_for(table, "gower", weights=weights)], ClaimAsRead(Figures())
    )
    random = np.random.default_rng(0)
    for at, family in enumerate(itertools.islice(space.families(), 4000)):
        if at > 150 and random.random() > 0.07:
            continue
        recipes = list(family.recipes)
        recipe = recipes[random.integers(len(recipes))]
        # R's cosine agrees to rounding, and the script has functions of its own for the others.
        if recipe.metric == "cosine" or recipe.method == "no_splinter" or recipe.nesting != "r":
            continue
        try:
            ours = rerun(table, recipe)
        except ValueError:
            continue
        names = identifying_numbers(selected(table, recipe), recipe)
        robjects.globalenv["names_as_numbers"] = robjects.FloatVector(names)
        code = "\n".join(r_selection(table, recipe) + r_fit(table, recipe))
        theirs = robjects.r(f"""suppressWarnings(local({{
            library(cluster); x <- {r_data(table)}; {code}
            c(d, cophenetic(as.hclust(fit)), cutree(fit, seq_along(fit$order)) - 1)
        }}))""")
        cuts = map(ours.tree.cut, range(1, ours.tree.n + 1))
        found = [ours.distances.condensed(), ours.tree.cophenetic(), *cuts]
        assert np.concatenate(found).tolist() == list(theirs), recipe
        checked += 1
    assert checked > 200


def test_analyses_in_r_are_explained_and_r_confirms_each_verdict(tmp_path):
    cases, _ = publish(HERE / "audit_analyses_first.R", tmp_path)
    results = [judge(case, effort=0.05) for case in cases[:12]]
    assert all(each["confirmed"] for each in results)
    assert {each["result"] for each in results} == {"explained", "missed"}
    assert sum(each["result"] == "explained" for each in results) >= 9


@pytest.mark.parametrize("name", ANALYSES)
def test_the_script_reruns_every_kind_of_recipe(name):
    from rpy2 import robjects

    data, tree, _ = ANALYSES[name]
    labels = pd.Series(tree.cut(3), tree.names)
    result = pydiana.audit(data, {"labels": labels, "dc": f"{tree.dc:.7f}"}, n_jobs=1)
    printed = robjects.r(f"capture.output(local({{\n{audit_script(result)}}}))")
    assert printed[-1] == "verdict: reproduced"


def in_r(path, text):
    path.write_text(text, encoding="ascii")
    environment = {**os.environ, "LC_ALL": "C"}
    command = ["Rscript", "--vanilla", path]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def test_names_and_paths_stay_text_in_the_script(tmp_path):
    names = ['"); cat("RAN', "a\\", 'line\ncat("RAN")', "名前😀", "`x`", "{{ 1 }}"]
    frame = pd.DataFrame({name: np.array([0, 1, 5, 7, 20, 23.1]) for name in names[:3]}, names)
    frame.to_csv(path := tmp_path / 'a\ncat("RAN").csv')
    script = audit_script(pydiana.audit(path, [1, 1, 2, 2, 3, 3]))
    ran = in_r(
        tmp_path / "audit.R", script + "cat(sapply(row_names, function(s) sum(utf8ToInt(s))))"
    )
    assert "RAN" not in ran.stdout
    sums = " ".join(str(sum(map(ord, name))) for name in names)
    assert ran.stdout.endswith(f"verdict: reproduced\n{sums}")


def test_the_script_fails_where_r_disagrees(tmp_path):
    result = pydiana.audit([[0], [1], [5], [7], [20]], [1, 1, 2, 2, 3])
    ran = in_r(tmp_path / "audit.R", audit_script(result).replace("1, 2, 2, 3)", "2, 1, 2, 3)"))
    assert ran.returncode == 1
    assert "verdict: not_reproduced" in ran.stdout


def test_scripts_for_trees_of_tied_distances():
    from rpy2 import robjects

    survey = tables()["survey"]
    d = pydiana.dist(survey, "manhattan")
    backwards = pydiana.diana(survey[::-1].rename(index=str), "manhattan")
    for claim, verdict, nesting in (
        (pydiana.diana(d).linkage(nesting="splits"), "other_settings", "splits"),
        (backwards, "row_order", "r"),
    ):
        result = pydiana.audit(d, claim, "precomputed")
        assert (result.verdict, result.recipe.nesting) == (verdict, nesting)
        printed = robjects.r(f"capture.output(local({{\n{audit_script(result)}}}))")
        assert printed[-1] == f"verdict: {verdict}"


def test_objects_as_r_saves_them(tmp_path):
    from rpy2 import robjects

    robjects.r("""function(folder) {
        save_as <- function(x, name) saveRDS(x, file.path(folder, name))
        fit <- cluster::diana(USArrests, stand = TRUE)
        write.csv(USArrests[50:1, ], file.path(folder, "data.csv"))
        save_as(fit, "diana.rds")
        save_as(as.hclust(fit), "hclust.rds")
        save_as(cutree(as.hclust(fit), 4), "labels.rds")
        save_as(cluster::agnes(USArrests), "agnes.rds")
        save_as(lm(mpg ~ wt, mtcars), "model.rds")
        fit$dc <- 0.9
        save_as(fit, "edited.rds")
    }""")(str(tmp_path))
    verdicts = dict.fromkeys(("diana", "hclust", "labels"), "reproduced")
    for name, verdict in (
        verdicts | {"agnes": "other_settings", "edited": "not_reproduced"}
    ).items():
        assert (
            pydiana.audit(tmp_path / "data.csv", tmp_path / f"{name}.rds", effort=0.1).verdict
            == verdict
        )
    with pytest.raises(ValueError, match="class 'lm'"):
        pydiana.audit(tmp_path / "data.csv", tmp_path / "model.rds")


def test_the_script_confirms_another_platform_and_says_what_it_was_given(tmp_path):
    rows = np.random.default_rng(8).integers(0, 9, (60, 3)) / 10
    result = pydiana.audit(rows, pydiana.diana(rows, platform="linux-arm64"), "euclidean")
    assert result.recipe.platform == "linux-arm64"
    (tmp_path / "audit.R").write_text(audit_script(result))
    run = subprocess.run(["Rscript", tmp_path / "audit.R"], capture_output=True, text=True)
    assert run.stdout.endswith("verdict: reproduced\n"), run.stderr
    assert ("This R rounds otherwise" in run.stdout) == ("pydiana's model" in run.stdout)
