home <- function(f) environmentName(environment(f))
original <- cluster::diana

# Install a package that imports cluster's diana, as clValid and DEGreport do. Return its library.
install_importer <- function(source, library) {
  dir.create(file.path(source, "R"))
  writeLines(c("Package: importer", "Version: 1.0", "Imports: cluster"), file.path(source, "DESCRIPTION"))
  writeLines(c("importFrom(cluster, diana)", "export(used)"), file.path(source, "NAMESPACE"))
  writeLines("used <- function() diana", file.path(source, "R", "used.R"))
  utils::install.packages(source, library, repos = NULL, type = "source", quiet = TRUE,
                          INSTALL_opts = c("--no-test-load", "--no-byte-compile", "--no-help"))
  library
}

test_that("cluster::diana is replaced, gives the same object, and comes back", {
  expect_equal(with_pydiana(home(cluster::diana)), "pydiana")
  expect_identical(cluster::diana, original)
  expect_identical(with_pydiana(cluster::diana(iris)), cluster::diana(iris))
  expect_true(bindingIsLocked("diana", asNamespace("cluster")))
})

test_that("it comes back after an error, and after nested use", {
  expect_error(with_pydiana(stop("midway")), "midway")
  expect_identical(cluster::diana, original)
  with_pydiana({
    with_pydiana(1)
    expect_equal(home(cluster::diana), "pydiana")
  })
  expect_identical(cluster::diana, original)
})

test_that("an attached cluster is covered, even if the expression attaches it", {
  withr::defer(detach("package:cluster"))
  attached <- function() get("diana", "package:cluster")
  with_pydiana({
    library(cluster, warn.conflicts = FALSE)
    expect_equal(home(attached()), "pydiana")
  })
  expect_identical(attached(), original)
  expect_equal(with_pydiana(home(attached())), "pydiana")
  expect_identical(attached(), original)
  expect_equal(home(get("diana", "package:pydiana")), "pydiana")
})

test_that("a package that imports diana is covered, even if the expression loads it", {
  library <- install_importer(withr::local_tempdir(), withr::local_tempdir())
  withr::defer(unloadNamespace("importer"))
  used <- function() loadNamespace("importer", library)$used()
  expect_equal(with_pydiana(home(used())), "pydiana")
  expect_identical(used(), original)
  expect_equal(with_pydiana(home(used())), "pydiana")
  expect_identical(used(), original)
})

test_that("the expression runs in place, and a variable called diana is left alone", {
  assign("diana", 1, globalenv())
  withr::defer(rm("diana", envir = globalenv()))
  expect_invisible(with_pydiana(made <- 2))
  expect_equal(made, 2)
  expect_equal(get("diana", globalenv()), 1)
})

test_that("forked workers use it", {
  skip_on_os("windows")
  work <- function(i) list(home(cluster::diana), cluster::diana(rbind(quakes, quakes + 1))$dc)
  found <- with_pydiana(parallel::mclapply(1:2, work, mc.cores = 2))
  expect_identical(found[[2]], list("pydiana", diana(rbind(quakes, quakes + 1))$dc))
})
