# What cluster::diana makes of its `x`: a numeric matrix of data or, if `diss`, dissimilarities
# as a vector or as the lower triangle of a square matrix. Returns those `values`, the number of
# objects `n`, and their `labels`.
#
# `pydiana parity --script` reads this file too, so it must need nothing else in the package.
diana_input <- function(x, diss) {
  if (!diss) {
    x <- data.matrix(x)
    if (!is.numeric(x)) {
      stop("x holds values of type ", typeof(x), ". Give a numeric matrix or a data frame.",
           call. = FALSE)
    }
    return(list(values = x, n = nrow(x), labels = rownames(x)))
  }
  if (!is.null(dim(x))) {
    if (anyNA(x)) {
      stop("The dissimilarity matrix has missing values. Fill them in or drop their rows.",
           call. = FALSE)
    }
    x <- as.matrix(x)
    if (is.numeric(x) && nrow(x) == ncol(x)) { # as.dist would take longer than the clustering
      labels <- if (is.null(rownames(x))) colnames(x) else rownames(x)
      return(list(values = x, n = nrow(x), labels = labels))
    }
    x <- stats::as.dist(x)
  }
  n <- (1 + sqrt(1 + 8 * length(x))) / 2
  if (!is.numeric(x) || n != round(n)) {
    stop("With diss = TRUE, x must be a dist object, a square matrix or n(n - 1)/2 numbers, but ",
         "it is ", length(x), " values of class ", class(x)[1], ".", call. = FALSE)
  }
  list(values = x, n = as.integer(n), labels = attr(x, "Labels"))
}
