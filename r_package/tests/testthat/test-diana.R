test_that("it takes cluster's arguments, with their defaults", {
  expect_identical(formals(diana), formals(cluster::diana))
})

test_that("R's data sets give cluster's object under every setting", {
  sets <- list(USArrests, iris, cluster::votes.repub, cluster::flower, cluster::animals, airquality)
  for (x in sets) for (metric in c("euclidean", "manhattan")) for (stand in c(FALSE, TRUE)) {
    expect_as_cluster(diana(x, metric = metric, stand = stand))
    expect_as_cluster(diana(x, FALSE, metric, stand, keep.diss = TRUE, keep.data = FALSE))
  }
})

test_that("tied tables with missing values give cluster's object", {
  set.seed(1)
  for (case in 1:150) {
    n <- sample(c(2:30, 99:101), 1)
    p <- sample(2:6, 1)
    x <- matrix(sample(5L, n * p, TRUE), n)
    if (case %% 2) x <- x / 10
    x[1:2, 1] <- 1:2
    if (case %% 3 == 0) x[, -1][runif(n * (p - 1)) < 0.2] <- NA
    if (case %% 5 == 0) rownames(x) <- sample(letters, n, TRUE)
    if (case %% 7 == 0) x <- as.data.frame(x)
    metric <- sample(c("euclidean", "manhattan"), 1)
    stand <- runif(1) < 0.5
    expect_as_cluster(diana(x, metric = metric, stand = stand))
  }
})

test_that("an integer NA is missing, and a matrix keeps its row names", {
  x <- cbind(c(1L, 2L, NA, 11L, 12L, 30L), c(1L, 2L, 1L, 11L, 12L, 30L))
  rownames(x) <- c("a", "\u00e9", "\u4e2d", NA, "", "a")
  expect_as_cluster(diana(x))
  expect_equal(unname(cutree(as.hclust(diana(x)), 3)), c(1, 1, 1, 2, 2, 3))
})

test_that("every kind of data is read as cluster reads it", {
  mixed <- data.frame(
    text = c("x", "b", "c", "b"), factor = factor(c(3, 1, NA, 2)), logical = c(TRUE, NA, FALSE, TRUE),
    date = as.Date("2020-01-01") + c(1, 5, 2, 9)
  )
  kinds <- list(
    mixed, mixed[c(4, 2, 1), ], c(a = 1, b = 3, c = 9), 1:6, scale(mtcars), state.x77,
    table(mtcars$gear, mtcars$cyl), ts(cbind(a = 1:3, b = c(3, 1, 7))), as.matrix(eurodist),
    cbind(c(1, NaN, 4), 1:3), cbind(c(1, 2, 4), NA), cbind(c(1, 2, 4), constant = 5)
  )
  for (x in kinds) for (stand in c(FALSE, TRUE)) expect_as_cluster(diana(x, stand = stand))
  expect_as_cluster(diana(cbind(c(1, Inf, 3), c(1, 2, 4)), stand = TRUE))
  expect_as_cluster(diana(matrix(1, 4, 2)))
  expect_as_cluster(diana(eurodist, diss = FALSE))
})

test_that("every kind of dissimilarity is read as cluster reads it", {
  d <- dist(USArrests)
  lopsided <- matrix(c(7L, 2L, 3L, 9L, 7L, 6L, 1L, 1L, 7L), 3)
  kinds <- list(
    d, d^2, eurodist, UScitiesD, cluster::daisy(cluster::flower), cluster::daisy(iris[1:4]), c(d),
    1:6, as.matrix(d), unname(as.matrix(d)), as.data.frame(as.matrix(d)), lopsided, lopsided > 2,
    as.table(lopsided),
    as.dist(1 - cor(mtcars)), structure(c(1, 2, 3), Labels = 4:6), dist(1:2), c(-1e-16, 1, 2)
  )
  for (x in kinds) for (keep in c(FALSE, TRUE)) {
    expect_as_cluster(diana(x, diss = TRUE, keep.diss = keep, keep.data = keep))
  }
  expect_as_cluster(diana(d))
})

test_that("arguments that cluster ignores are ignored", {
  expect_as_cluster(diana(USArrests, metric = "gower"))
  expect_as_cluster(diana(USArrests, stop.at.k = 3))
  expect_as_cluster(diana(eurodist, metric = "manhattan", stand = stop("never evaluated")))
})

test_that("the input and the random numbers are left alone", {
  x <- matrix(c(1, NaN, 5, 2, 4, 8), 3)
  before <- serialize(x, NULL)
  set.seed(1)
  state <- .Random.seed
  diana(x, stand = TRUE)
  diana(x)
  expect_identical(serialize(x, NULL), before)
  expect_identical(.Random.seed, state)
})

test_that("the number of threads does not change the tree", {
  x <- as.matrix(rbind(quakes, quakes + 1, quakes + 2))
  tree <- diana(x)
  withr::local_options(pydiana.threads = 1)
  expect_identical(diana(x), tree)
})

test_that("bad input is named, with rows counted from 1", {
  expect_error(diana(cbind(1:3, c(1, Inf, 2))), "Row 2, column 2 is inf")
  expect_error(diana(rbind(a = c(1, NA), b = c(NA, 1), c = 1:2)), "Rows 'a' and 'b' have no")
  expect_error(diana(c(1, NA, 3), diss = TRUE), "rows 1 and 3 is missing")
  expect_error(diana(c(1, -2, 3), diss = TRUE), "rows 1 and 3 is negative.*pmax")
  expect_error(diana(matrix(c(0, 1, NA, 0), 2), diss = TRUE), "missing values")
  expect_error(diana(matrix(c(0, -1, 1, 0), 2), diss = TRUE), "rows 1 and 2 is negative")
  expect_error(diana(1:4, diss = TRUE), "4 values")
  expect_error(diana(USArrests[1, ], keep.diss = FALSE), "1 row, but at least 2")
  expect_error(diana(matrix("a", 2, 2)), "type character")
  expect_error(diana(USArrests, stand = "yes"), "stand is \"yes\"")
  expect_error(diana(USArrests, metric = NA), "metric is NA")
  expect_error(diana(USArrests, stop.at.k = 51), "from 1 to 50")
})
