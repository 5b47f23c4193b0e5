diana <- function(x, diss = inherits(x, "dist"), metric = "euclidean", stand = FALSE,
                  stop.at.k = FALSE, keep.diss = n < 100, keep.data = !diss, trace.lev = 0) {
  diss <- flag(diss)
  input <- diana_input(x, diss)
  values <- input$values
  n <- input$n
  if (n < 2) stop("x has ", n, " row", if (n != 1) "s", ", but at least 2 are needed.")
  if (!is.logical(stop.at.k) && !isTRUE(is.numeric(stop.at.k) && stop.at.k >= 1 && stop.at.k <= n)) {
    stop("stop.at.k is ", deparse1(stop.at.k), ". Give FALSE or a number from 1 to ", n, ".")
  }
  keep.diss <- flag(keep.diss)

  if (diss) {
    formula <- "precomputed"
  } else {
    if (length(metric) != 1 || is.na(metric)) {
      stop("metric is ", deparse1(metric), ". Give \"euclidean\" or \"manhattan\".")
    }
    # cluster::diana takes every other name for Euclidean too.
    formula <- if (metric == "manhattan") "manhattan" else "euclidean"
    if (flag(stand)) values <- scale(values, scale = apply(values, 2, mean_absolute_deviation))
    if (anyNA(values)) values[is.na(values)] <- NA_real_ # cluster's `data` is then double, without NaN
  }

  found <- fit(values, formula, input$labels, keep.diss && !diss, isTRUE(trace.lev > 0))
  tree <- list(
    order = as.vector(found$order), height = as.vector(found$height), dc = found$dc,
    merge = found$merge,
    diss = if (!keep.diss) NULL else if (diss) as_dissimilarity(x, n) else structure(
      as.vector(found$diss),
      class = dissimilarity_class, Size = n, Metric = metric, Labels = input$labels
    ),
    call = match.call()
  )
  tree$order.lab <- input$labels[tree$order]
  if (!diss && flag(keep.data)) tree$data <- values
  structure(tree, class = c("diana", "twins"))
}

flag <- function(value) {
  truth <- as.logical(value)
  if (length(truth) != 1 || is.na(truth)) {
    stop(deparse1(substitute(value)), " is ", deparse1(value), ". Give TRUE or FALSE.",
         call. = FALSE)
  }
  truth
}

# R standardises the columns itself, as the result must carry the attributes that scale() sets.
mean_absolute_deviation <- function(column) {
  mean(abs(column - mean(column, na.rm = TRUE)), na.rm = TRUE)
}

dissimilarity_class <- c("dissimilarity", "dist")

# Label given dissimilarities as cluster::diana does, down to the type of `Size`.
as_dissimilarity <- function(x, n) {
  if (identical(class(x)[1], "dissimilarity")) return(x)
  if (is.null(dim(x))) {
    attr(x, "Size") <- as.double(n)
  } else {
    x <- suppressWarnings(stats::as.dist(x)) # the result keeps this call, with the name x
  }
  class(x) <- dissimilarity_class
  if (is.null(attr(x, "Metric"))) attr(x, "Metric") <- "unspecified"
  x
}
