# R's own answer for one input. Live checks and recordings both come from this function.
#
# via = "diana" gives x to diana() as data, and "precomputed" as dissimilarities. "daisy", "dist",
# "cor" and "vegdist" compute dissimilarities first, and hand them to diana() or, for another
# `method`, to hclust(). R has no cosine distance: for "cosine" it computes one that agrees to
# rounding, and builds the tree from the `given` dissimilarities. "recipe" runs the R `code` of a
# recipe, as audit.R does, which takes x to `d` and `fit`.
r_answer <- function(x, via, metric = "euclidean", stand = FALSE, types = list(), weights = NULL,
                     power = 2, zscore = FALSE, method = "diana", given = NULL, code = NULL) {
  if (via == "recipe") return(recipe_answer(x, code))
  started <- Sys.time()
  if (zscore) x <- scale(x)
  d <- suppressWarnings(switch(via,
    diana = NULL,
    precomputed = x,
    daisy = daisy_as_documented(x, metric, stand, types, weights),
    dist = dist(x, metric, p = power),
    cor = as.dist(1 - cor(t(x), method = metric,
                          use = if (anyNA(x)) "pairwise.complete.obs" else "everything")),
    vegdist = vegan::vegdist(x, c(bray = "bray", ruzicka = "jaccard")[metric], na.rm = TRUE),
    cosine = as.dist(1 - tcrossprod(x / sqrt(rowSums(x^2))))
  ))
  answer <- if (via %in% c("diana", "precomputed")) list() else list(dissimilarity = as.vector(d))
  if (via == "cosine") d <- given
  tree <- tryCatch(
    if (is.null(d)) {
      cluster::diana(x, metric = metric, stand = stand, keep.diss = FALSE, keep.data = FALSE)
    } else if (method == "diana") {
      cluster::diana(d, diss = TRUE, keep.diss = FALSE)
    } else {
      hclust(d, method)
    },
    error = conditionMessage
  )
  answer$seconds <- as.numeric(Sys.time() - started, units = "secs")
  c(answer, if (is.character(tree)) list(refusal = tree) else tree_fields(tree))
}

recipe_answer <- function(x, code) {
  started <- Sys.time()
  scope <- list2env(list(x = x, diana = cluster::diana, daisy = cluster::daisy), parent = globalenv())
  steps <- parse(text = code)
  refusal <- tryCatch({ suppressWarnings(eval(steps, scope)); NULL }, error = conditionMessage)
  answer <- list(seconds = as.numeric(Sys.time() - started, units = "secs"))
  if (!is.null(refusal)) return(c(answer, list(refusal = refusal)))
  c(answer, list(dissimilarity = as.vector(scope$d)), tree_fields(scope$fit))
}

# daisy ignores the documented types "factor", "ordered" and "numeric", and every type on a
# matrix without names, so convert the columns themselves. `types` holds column numbers.
daisy_as_documented <- function(x, metric, stand, types, weights) {
  x <- as.data.frame(x)
  convert <- list(factor = function(v) factor(v, ordered = FALSE), ordered = as.ordered,
                  numeric = function(v) as.numeric(as.vector(v)))
  for (type in intersect(names(types), names(convert))) {
    x[types[[type]]] <- lapply(x[types[[type]]], convert[[type]])
  }
  cluster::daisy(x, metric, stand, type = types[setdiff(names(types), names(convert))],
                 weights = if (is.null(weights)) rep(1, ncol(x)) else weights)
}

# Matrices are flattened row by row, with one row of labels for each cut.
tree_fields <- function(tree) {
  hierarchy <- as.hclust(tree)
  ks <- at_most(seq_along(tree$order), 2000)
  fields <- list(
    order = tree$order, height = tree$height, merge = as.vector(t(tree$merge)),
    ks = ks, cut_k = as.vector(cutree(hierarchy, k = ks))
  )
  if (inherits(tree, "hclust")) return(fields)
  levels <- sort(unique(tree$height))
  cut_heights <- at_most(rev(sort(c(levels, (levels + c(0, head(levels, -1))) / 2))), 4000)
  c(fields, list(
    dc = tree$dc, cophenetic = as.vector(cophenetic(hierarchy)),
    cut_heights = cut_heights, cut_height = as.vector(cutree(hierarchy, h = cut_heights))
  ))
}

# All values or, beyond the limit, the first hundred and an even spread of the rest.
at_most <- function(values, limit) {
  if (length(values) <= limit) return(values)
  values[c(1:100, round(seq(101, length(values), length.out = 200)))]
}

# This R: its versions, its arithmetic, and what its C library makes of the numbers 1/7 to 300/7.
# `probe` is the path of arithmetic.R.
r_machine <- function(probe) {
  source(probe, local = TRUE)
  x <- (1:300) / 7
  c(r_arithmetic(), list(
    version = sprintf("R %s, cluster %s, %s", getRversion(), packageVersion("cluster"),
                      R.version$platform),
    vegan = nzchar(system.file(package = "vegan")),
    log = log(x), log1p = log1p(x), log2 = log2(x), log10 = log10(x),
    pow = c(x^1.5, x^3, x^(1 / 3))
  ))
}

r_dataset <- function(name) {
  found <- new.env()
  data(list = name, package = c("cluster", "datasets"), envir = found)
  found[[name]]
}
