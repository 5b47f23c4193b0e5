# Evaluate a call of diana() with each function. Even `call` and the order of attributes must agree.
expect_as_cluster <- function(call) {
  call <- substitute(call)
  caller <- parent.frame()
  theirs <- eval(call, list(diana = cluster::diana), caller)
  ours <- eval(call, list(diana = pydiana::diana), caller)
  expect(
    identical(ours, theirs, num.eq = FALSE, attrib.as.set = FALSE),
    paste(c(deparse1(call), all.equal(ours, theirs, tolerance = 0)), collapse = "\n")
  )
}

# Run R code in a new session with these environment variables, and return what it prints.
in_new_session <- function(code, ...) {
  script <- withr::local_tempfile(lines = code)
  withr::local_envvar(..., R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  rscript <- file.path(R.home("bin"), "Rscript")
  paste(suppressWarnings(system2(rscript, script, stdout = TRUE, stderr = TRUE)), collapse = "\n")
}
