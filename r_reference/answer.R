# R's own answer for one input. Live checks and recordings both come from this function.
#
# via = "diana" gives x to diana() as data, and "precomputed" as dissimilarities. "daisy",
# "dist" and "cor" compute dissimilarities first. A correlation agrees with another program's
# only to rounding, which can flip a tie, so its tree is built on the `given` dissimilarities.
# "recipe" runs the R `code` of a recipe, as audit.R does, which takes x to `d` and `fit`.
r_answer <- function(x, via, metric = "euclidean", stand = FALSE, types = list(),
                     weights = NULL, power = 2, given = NULL, code = NULL) {
  if (via == "recipe") return(recipe_answer(x, code))
  started <- Sys.time()
  d <- suppressWarnings(switch(via,
    diana = NULL,
    precomputed = x,
    daisy = daisy_as_documented(x, metric, stand, types, weights),
    dist = dist(x, metric, p = power),
    cor = as.dist(1 - row_similarity(as.matrix(x), metric))
  ))
  answer <- if (via %in% c("diana", "precomputed")) list() else list(dissimilarity = as.vector(d))
  if (via == "cor") d <- given
  tree <- tryCatch(
    if (is.null(d)) {
      cluster::diana(x, metric = metric, stand = stand, keep.diss = FALSE, keep.data = FALSE)
    } else {
      cluster::diana(d, diss = TRUE, keep.diss = FALSE)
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

row_similarity <- function(x, metric) {
  if (metric == "cosine") tcrossprod(x / sqrt(rowSums(x^2))) else cor(t(x), method = metric)
}

# Matrices are flattened row by row, with one row of labels for each cut.
tree_fields <- function(tree) {
  hierarchy <- as.hclust(tree)
  levels <- sort(unique(tree$height))
  ks <- at_most(seq_along(tree$order), 2000)
  cut_heights <- at_most(rev(sort(c(levels, (levels + c(0, head(levels, -1))) / 2))), 4000)
  list(
    order = tree$order, height = tree$height, dc = tree$dc, merge = as.vector(t(tree$merge)),
    ks = ks, cut_k = as.vector(cutree(hierarchy, k = ks)),
    cut_heights = cut_heights, cut_height = as.vector(cutree(hierarchy, h = cut_heights)),
    cophenetic = as.vector(cophenetic(hierarchy))
  )
}

# All values or, beyond the limit, the first hundred and an even spread of the rest.
at_most <- function(values, limit) {
  if (length(values) <= limit) return(values)
  values[c(1:100, round(seq(101, length(values), length.out = 200)))]
}

r_version <- function() {
  sprintf("R %s, cluster %s, %s", getRversion(), packageVersion("cluster"), R.version$platform)
}

r_dataset <- function(name) {
  found <- new.env()
  data(list = name, package = c("cluster", "datasets"), envir = found)
  found[[name]]
}
