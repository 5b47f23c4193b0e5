import io

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError

import pydiana
from pydiana import Tree, plot
from pydiana._analysis import Silhouette
from pydiana._analysis.coordinates import coordinates, representatives
from pydiana._analysis.outline import outline
from pydiana._dissimilarity import Measure, as_distances

ROW_ORDER = [[0], [20], [1], [21], [50]]
NESTED_WRONGLY = [1, 4, 3, 6, 8, 10, 7, 5, 2, 9]


def new_axes():
    return Figure(layout="constrained").subplots()


def pixels(ax):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3]


def texts(labels):
    return [label.get_text() for label in labels]


def legend_colours(ax):
    return [to_hex(handle.get_facecolor()) for handle in ax.get_legend().legend_handles]


def stems(ax):
    """Return the position and colour of each line that ends at a leaf, from left to right."""
    (lines,) = ax.collections
    pairs = zip(lines.get_segments(), lines.get_colors(), strict=True)
    return sorted((a[0], to_hex(colour)) for (a, b), colour in pairs if a[1] == 0 < b[1])


def silhouette_of(widths, labels):
    labels = np.array(labels)
    return Silhouette(labels, labels, np.array(widths), *np.unique_counts(labels), None)


def chain(n):
    return Tree(np.arange(n), np.arange(2.0, n + 1))


def bushy(n):
    rng = np.random.default_rng(0)
    return Tree(rng.permutation(n), 1 + rng.random(n - 1))


def test_banner_bars_run_from_the_top_height_to_their_gap():
    tree = pydiana.diana(pd.DataFrame(ROW_ORDER, index=list("abcde")))
    ax = plot.banner(tree, ax=new_axes())
    assert [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in ax.patches] == [
        (height, 50) for height in (1, 21, 1, 50)
    ]
    assert [bar.get_y() for bar in ax.patches] == [0, 1, 2, 3]
    assert texts(ax.get_yticklabels()) == list("acbde")
    assert (ax.get_xlim(), ax.get_ylim()) == ((50, 0), (4, 0))
    assert ax.get_title("right") == f"Divisive coefficient = {tree.dc:.2f}"


@pytest.mark.live_r
def test_banner_has_the_bars_that_r_draws(tmp_path):
    import rpy2.robjects as ro
    from matplotlib.image import imread

    draw = ro.r("""function(path) {
        png(path, 600, 450); on.exit(dev.off())
        plot(cluster::diana(cluster::agriculture), which.plots = 1)
        as.matrix(cluster::agriculture)
    }""")
    data = np.array(draw(str(tmp_path / "r.png")))

    def bar_lengths(image):
        red = (np.abs(image - [223, 83, 107]) < 10).all(axis=2)
        rows = np.flatnonzero(red.any(axis=1))
        lengths = red[np.linspace(rows[0], rows[-1], 23)[1::2].astype(int)].sum(axis=1)
        return lengths / lengths.max()

    ours = bar_lengths(pixels(plot.banner(pydiana.diana(data), new_axes())))
    assert ours == pytest.approx(bar_lengths(imread(tmp_path / "r.png")[..., :3] * 255), abs=0.01)


def test_a_summarised_banner_keeps_the_first_split_as_an_empty_row():
    tree = bushy(100_000)
    ends, edges, baseline = plot.banner(tree, new_axes()).patches[0].get_data()
    assert len(ends) == 200
    assert ends[np.searchsorted(edges, tree.height.argmax(), "right") - 1] == baseline


def test_dendrogram_has_scipys_lines():
    tree = pydiana.diana(np.random.default_rng(1).normal(size=(30, 3)))
    theirs = hierarchy.dendrogram(tree.linkage(), no_plot=True)
    expected = {
        ((xs[1] - 5) / 10, ys[1], (xs[2] - 5) / 10, ys[2])
        for xs, ys in zip(theirs["icoord"], theirs["dcoord"], strict=True)
    }
    ax = plot.dendrogram(tree, ax=new_axes())
    assert {(*a, *b) for a, b in ax.collections[0].get_segments() if a[0] != b[0]} == expected
    assert texts(ax.get_xticklabels()) == theirs["ivl"]


@pytest.mark.parametrize(
    ("data", "metric", "cut"),
    [
        (ROW_ORDER, None, {"k": 3}),
        (ROW_ORDER, None, {"height": 21}),
        ([[0], [1], [10], [11]], None, {"k": 3}),
        (NESTED_WRONGLY, "precomputed", {"k": 2}),
        (NESTED_WRONGLY, "precomputed", {"k": 2, "nesting": "splits"}),
    ],
)
def test_dendrogram_colours_are_the_cut(data, metric, cut):
    tree = pydiana.diana(data, metric)
    labels = tree.cut(cut.get("k"), height=cut.get("height"), nesting=cut.get("nesting", "r"))
    ax = plot.dendrogram(tree, ax=new_axes(), **cut)
    colours = legend_colours(ax)
    assert len(set(colours)) == labels.max() + 1
    expected = [colours[label] for label in labels[tree.order]]
    assert [colour for _, colour in stems(ax)] == expected
    assert [name.get_color() for name in ax.get_xticklabels()] == expected


def test_a_cluster_has_one_colour_in_every_plot():
    tree = pydiana.diana(ROW_ORDER)
    labels = tree.cut(3)
    colours = legend_colours(plot.dendrogram(tree, 3, new_axes()))
    bars = plot.silhouette(pydiana.silhouette(ROW_ORDER, labels), new_axes()).patches
    assert [to_hex(bar.get_facecolor()) for bar in bars] == colours
    (dots,) = plot.scatter(ROW_ORDER, labels, new_axes()).collections
    left_to_right = dots.get_facecolors()[np.argsort(dots.get_offsets()[:, 0])]
    assert [to_hex(dot) for dot in left_to_right] == [colours[i] for i in (0, 0, 1, 1, 2)]


@pytest.mark.parametrize("tree", [bushy(100_000), chain(10_001)], ids=["wide", "deep"])
def test_a_huge_dendrogram_is_summarised_with_every_cluster_in_place(tree):
    ax = plot.dendrogram(tree, 5, new_axes())
    drawn, colours, labels = stems(ax), legend_colours(ax), tree.cut(5)[tree.order]
    assert 100 < len(drawn) <= 131
    assert [colour for _, colour in drawn] == [colours[labels[int(x)]] for x, _ in drawn]
    assert {colour for _, colour in drawn} == set(colours)
    assert "summarised" in ax.get_xlabel()


@settings(max_examples=60)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=40), st.integers(1, 8), st.integers(0, 6))
def test_an_outline_has_the_top_cuts_of_its_tree(heights, runs, top):
    tree = Tree(np.arange(len(heights) + 1), heights)
    small, edges = outline(tree, runs, top)
    for k in range(1, min(top + 1, tree.n) + 1):
        assert np.repeat(small.cut(k), np.diff(edges)).tolist() == tree.cut(k).tolist()


def test_a_sideways_dendrogram_is_the_upright_one_turned():
    tree = pydiana.diana(ROW_ORDER)
    upright, sideways = (
        plot.dendrogram(tree, 2, new_axes(), orientation=side) for side in ("top", "left")
    )
    assert np.array_equal(
        np.flip(upright.collections[0].get_segments(), 2), sideways.collections[0].get_segments()
    )
    assert texts(sideways.get_yticklabels()) == texts(upright.get_xticklabels())


@pytest.mark.parametrize("draw", [plot.banner, plot.dendrogram])
def test_names_stay_text(draw):
    names = ["$x$", r"$\nonsense{$", "two\nlines", "sample-" * 9 + "17"]
    ax = draw(Tree(np.arange(4), [1, 2, 1], names), ax=new_axes())
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg, format="svg")
    for shown in ("$x$", r"$\nonsense{$", "two lines", "sample-sampl…e-sample-17"):
        assert f">{shown}</text>" in svg.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("data", [[[0], [1]], [[1, 1]] * 4], ids=["two rows", "identical rows"])
def test_degenerate_data_draws_without_a_warning(data):
    tree = pydiana.diana(data)
    for ax in (
        plot.banner(tree, new_axes()),
        plot.dendrogram(tree, tree.n, new_axes()),
        plot.scatter(data, tree.cut(2), new_axes()),
        plot.scatter(data, tree.cut(2), new_axes(), metric="manhattan"),
    ):
        assert pixels(ax).min() == 0


def test_without_axes_each_plot_opens_its_own_figure():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    tree = pydiana.diana(ROW_ORDER)
    assert plot.banner(tree).figure is not plot.dendrogram(tree, k=3).figure
    pyplot.close("all")


def test_silhouette_bars_are_the_sorted_widths_of_each_cluster():
    ax = plot.silhouette(silhouette_of([0.1, 0.9, -0.2, 0.5, 0.7], list("ababa")), new_axes())
    assert [bar.get_data().values.tolist() for bar in ax.patches] == [[0.7, 0.1, -0.2], [0.9, 0.5]]
    assert texts(ax.get_legend().get_texts()) == ["a (3)", "b (2)"]
    assert ax.get_title("left") == "Mean width = 0.40"


def test_summarised_silhouette_bars_keep_each_clusters_area():
    rng = np.random.default_rng(0)
    widths, labels = rng.uniform(-1, 1, 100_000), np.repeat([0, 1, 2], [60_001, 1, 39_998])
    bars = [
        bar.get_data() for bar in plot.silhouette(silhouette_of(widths, labels), new_axes()).patches
    ]
    assert sum(len(bar.values) for bar in bars) < 510
    areas = [bar.values @ np.diff(bar.edges) for bar in bars]
    assert areas == pytest.approx(np.bincount(labels, widths))


def test_rows_set_aside_take_no_clusters_colour():
    labels = [0, 1, 0, 1, -1]
    colours = legend_colours(plot.dendrogram(pydiana.diana(ROW_ORDER[:4]), 2, new_axes()))
    bars = plot.silhouette(pydiana.silhouette(ROW_ORDER, labels), new_axes()).patches
    assert [to_hex(bar.get_facecolor()) for bar in bars] == colours
    (dots,) = plot.scatter(ROW_ORDER, labels, new_axes()).collections
    assert [to_hex(dot) for dot in dots.get_facecolors()] == [*colours, *colours, "#444444"]


def test_the_eigenvalue_plot_shows_the_laplacians_spectrum_past_the_cut():
    links = np.kron(np.eye(3), np.ones((5, 5))) + 0.01 - 1.01 * np.eye(15)
    model = pydiana.ApolloniusSpectral(3, affinity="precomputed", laplacian="unnormalized")
    with pytest.raises(NotFittedError):
        plot.eigenvalues(model)
    curve, cut = plot.eigenvalues(model.fit(links), new_axes()).lines
    expected = np.linalg.eigvalsh(np.diag(links.sum(axis=1)) - links)[:10]
    assert curve.get_ydata() == pytest.approx(expected, abs=1e-9)
    assert cut.get_xdata()[0] == 3.5


def test_euclidean_coordinates_are_principal_components():
    data = np.random.default_rng(0).normal(size=(200, 5)) * [5, 3, 1, 1, 1]
    points, shares, axis = coordinates(as_distances(data), np.arange(200))
    pca = PCA(2).fit(data)
    assert axis == "Principal component"
    assert points == pytest.approx(pca.transform(data))
    assert shares == pytest.approx(pca.explained_variance_ratio_)


def test_rows_beyond_the_landmarks_are_placed_at_their_distances():
    condensed = pdist(np.random.default_rng(0).normal(size=(700, 2)))
    points, shares, _ = coordinates(as_distances(condensed, Measure("precomputed")), np.arange(700))
    np.testing.assert_allclose(pdist(points), condensed, atol=1e-9)
    assert shares.sum() == pytest.approx(1)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_coordinates_keep_the_unit_of_the_data(metric, unit):
    points = coordinates(
        as_distances(np.multiply(ROW_ORDER, unit), Measure(metric)), np.arange(5)
    ).points
    assert pdist(points / unit) == pytest.approx(pdist(ROW_ORDER))


@pytest.mark.live_r
def test_principal_coordinates_are_rs_cmdscale():
    import rpy2.robjects as ro

    gower = np.array(ro.r("as.vector(cluster::daisy(cluster::flower))"))
    theirs = ro.r("cmdscale(cluster::daisy(cluster::flower), eig = TRUE)")
    points, shares, _ = coordinates(as_distances(gower, Measure("precomputed")), np.arange(18))
    assert np.abs(points) == pytest.approx(np.abs(np.array(theirs.rx2("points"))))
    assert shares.sum() == pytest.approx(theirs.rx2("GOF")[1])


def test_a_sample_of_rows_misses_no_cluster():
    labels = np.repeat([0, 1, 2], [99_996, 1, 3])
    counts = np.bincount(labels[representatives(labels, 5000)])
    assert counts[1:].tolist() == [1, 3]
    assert 4990 < counts[0] <= 5000


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda tree: plot.dendrogram(tree, k=6), ValueError, "from 1 to 5"),
        (lambda tree: plot.dendrogram(tree, k=0), ValueError, "from 1 to 5"),
        (lambda tree: plot.dendrogram(tree, 2, height=1), ValueError, "either"),
        (lambda tree: plot.dendrogram(tree, orientation="up"), ValueError, "'up'"),
        (lambda tree: plot.banner(tree.linkage()), TypeError, "pydiana.diana"),
        (lambda tree: plot.scatter(ROW_ORDER, [0, 1]), ValueError, "5 rows"),
        (lambda tree: plot.silhouette([0.5, 0.2]), TypeError, "pydiana.silhouette"),
        (
            lambda tree: plot.scatter([[1, np.nan], [np.nan, 2], [3, 4]], [0, 0, 1]),
            ValueError,
            "Rows 0 and 1 have no observed column in common",
        ),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call(pydiana.diana(ROW_ORDER))


@pytest.mark.parametrize("orientation", ["top", "left"])
@pytest.mark.parametrize(("k", "level"), [(1, 50.75), (3, 11), (5, 0.5)])
def test_boxes_hold_the_leaves_of_each_cluster_up_to_the_cut(orientation, k, level):
    tree = pydiana.diana(ROW_ORDER)
    ax = plot.dendrogram(tree, k, new_axes(), boxes=True, orientation=orientation)
    leaves = tree.cut(k)[tree.order]
    assert (len(ax.patches), len(ax.lines)) == (k, 0)
    for cluster, box in enumerate(ax.patches):
        across, up = box.get_bbox().get_points().T[:: 1 if orientation == "top" else -1]
        inside = (across[0] < np.arange(5)) & (np.arange(5) < across[1])
        assert inside.tolist() == (leaves == cluster).tolist()
        assert up.tolist() == [0, level]
        assert to_hex(box.get_edgecolor()) == plot.colour(cluster)


def test_boxes_need_one_cut():
    tree = pydiana.diana(ROW_ORDER)
    with pytest.raises(ValueError, match="Give k or height"):
        plot.dendrogram(tree, ax=new_axes(), boxes=True)
    with pytest.raises(ValueError, match="shows one cut"):
        plot.dendrogram(tree, [2, 3], new_axes(), boxes=True)
