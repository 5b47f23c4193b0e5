# Record R's answers beside this script, in a file named after the platform:
#
#   Rscript r_reference/record.R FOLDER PLATFORM
#
# FOLDER is sklearn/datasets/data in any installation of scikit-learn. Its data is not copied:
# the recording holds a checksum of each input. Needs R with cluster and vegan.
here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "answer.R"))
bundled <- commandArgs(trailingOnly = TRUE)[1]
platform <- commandArgs(trailingOnly = TRUE)[2]
if (is.na(platform)) stop("Give scikit-learn's folder sklearn/datasets/data, and the platform.")

# The same checksum as Python's: little-endian doubles, with -1 for each NA.
digest <- function(values) {
  path <- tempfile()
  writeBin(replace(as.double(values) + 0, is.na(values), -1), path, endian = "little")
  list(md5 = unname(tools::md5sum(path)))
}

# Seventeen digits identify a double exactly.
json <- function(x) {
  if (is.list(x)) {
    items <- vapply(x, json, "")
    if (is.null(names(x))) return(paste0("[", paste(items, collapse = ",\n"), "]"))
    return(paste0("{", paste0('"', names(x), '":', items, collapse = ",\n"), "}"))
  }
  text <- if (is.character(x)) encodeString(x, quote = '"') else if (is.logical(x)) {
    tolower(x)
  } else {
    sprintf("%.17g", as.double(x))
  }
  text[is.na(x)] <- "null"
  if (length(x) == 1) text else paste0("[", paste(text, collapse = ","), "]")
}

stored_column <- function(v) {
  type <- if (is.ordered(v)) "ordered" else if (is.factor(v)) "factor" else "numeric"
  list(type = type, values = as.numeric(v))
}

# Distances that pass through the C library are kept `whole`, to show how far another one is off.
record <- function(name, x, ..., whole = FALSE,
                   input = list(columns = unname(lapply(data.frame(x), stored_column)))) {
  answer <- r_answer(x, ...)
  long <- intersect(names(answer), c("dissimilarity"[!whole], "cut_k", "cut_height", "cophenetic"))
  answer[long] <- lapply(answer[long], function(v) if (length(v) > 100) digest(v) else v)
  list(name = name, input = input, settings = list(...), answer = answer)
}

record_bundled <- function(set, file, skip, ...) {
  x <- as.matrix(read.csv(file.path(bundled, file), header = FALSE, skip = skip))
  x <- x[, -ncol(x)] + 0 # the last column is the class
  record(paste("scikit-learn's", set), x, via = "diana", ...,
         input = c(list(bundled = set), digest(t(x))))
}

seed <- 1990
set.seed(seed)
draw <- function(values, n, p) matrix(as.double(sample(values, n * p, replace = TRUE)), n)
with_gaps <- function(x) {
  x[, -1][sample(length(x[, -1]), length(x) %/% 8)] <- NA
  x
}
bell <- matrix(rnorm(180), 60)
tables <- list(
  "Gaussian" = bell, "Likert" = draw(1:5, 120, 4), "binary" = draw(0:1, 90, 6),
  "one decimal" = round(bell, 1), "grid" = as.matrix(expand.grid(1:9, 1:8)) / 10,
  "duplicate rows" = round(bell, 2)[sample(12, 60, replace = TRUE), ],
  "far outlier" = rbind(draw(1:4, 50, 2) / 10, 1e13), "chain" = cbind(1.5^sample(60)),
  "missing values" = with_gaps(draw(1:5, 70, 4)), "two rows" = draw(1:9, 2, 3),
  "large Likert" = draw(1:5, 1200, 5)
)
mixed <- data.frame(
  size = rnorm(80), count = sample(c(1:40, NA), 80, TRUE), kind = factor(sample(4, 80, TRUE)),
  grade = ordered(sample(c(1:5, NA), 80, TRUE)), rare = rbinom(80, 1, 0.3),
  even = rbinom(80, 1, 0.5), mass = round(rexp(80), 2) + 0.01, stage = sample(30, 80, TRUE)
)
loose <- sample(9, 40 * 39 / 2, replace = TRUE) / 10

cases <- list(
  record_bundled("iris", "iris.csv", 1),
  record_bundled("iris", "iris.csv", 1, metric = "manhattan", stand = TRUE),
  record_bundled("wine", "wine_data.csv", 1, stand = TRUE),
  record_bundled("breast_cancer", "breast_cancer.csv", 1, stand = TRUE),
  record_bundled("digits", "digits.csv.gz", 0),
  record("non-metric", loose, via = "precomputed"),
  record("mixed table", mixed, via = "daisy", metric = "gower"),
  record("mixed table", mixed, via = "daisy", metric = "gower", weights = (3:10) / 5,
         types = list(asymm = 5, symm = 6, ordratio = 8)),
  record("mixed table", mixed[1:25, ], via = "daisy", metric = "gower", types = list(logratio = 7),
         whole = TRUE)
)
add <- function(name, ...) cases[[length(cases) + 1]] <<- record(name, tables[[name]], ...)
for (name in names(tables)) {
  add(name, via = "diana")
  if (nrow(tables[[name]]) %in% 3:200) add(name, via = "diana", metric = "manhattan", stand = TRUE)
}
add("missing values", via = "daisy", metric = "euclidean", stand = TRUE)
add("missing values", via = "daisy", metric = "manhattan")
for (method in c("euclidean", "manhattan", "maximum", "canberra")) {
  add("missing values", via = "dist", metric = method)
}
add("binary", via = "dist", metric = "binary")
add("one decimal", via = "diana", zscore = TRUE)
for (method in c("complete", "average", "single", "mcquitty", "centroid", "median", "ward.D",
                 "ward.D2")) {
  add("grid", via = "dist", method = method)
}
tables <- list(
  "few rows" = with_gaps(draw(1:5, 25, 4)), "profiles" = round(matrix(rnorm(480), 60), 1),
  "counts" = draw(c(0, 0, 0, 1:9), 50, 12) / 10
)
tables[["profiles with gaps"]] <- with_gaps(cbind(tables$profiles, round(bell, 1)))
add("few rows", via = "dist", metric = "minkowski", power = 3, whole = TRUE)
for (method in c("pearson", "spearman", "kendall")) {
  for (name in c("profiles", "profiles with gaps")) add(name, via = "cor", metric = method)
}
for (method in c("bray", "ruzicka")) add("counts", via = "vegdist", metric = method)

machine <- r_machine(file.path(here, "arithmetic.R"))
machine <- lapply(machine, function(v) if (length(v) > 100) digest(v) else v)
writeLines(json(list(machine = machine, seed = seed, cases = cases)),
           file.path(here, sprintf("answers-%s.json", platform)))
