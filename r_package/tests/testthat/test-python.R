test_that("a missing Python gets the commands that fix it", {
  printed <- in_new_session("pydiana::diana(USArrests)", RETICULATE_PYTHON = tempfile())
  expect_match(printed, "needs Python 3.11 or newer")
  expect_match(printed, "python3 -m venv .venv && .venv/bin/python -m pip install .", fixed = TRUE)
})

test_that("a Python without pydiana gets the command that installs it", {
  skip_on_os("windows")
  venv <- withr::local_tempdir()
  system2(reticulate::py_config()$python, c("-m", "venv", "--without-pip", shQuote(venv)))
  withr::local_dir(venv)
  printed <- in_new_session(
    "pydiana::with_pydiana(1)",
    RETICULATE_PYTHON = file.path(venv, "bin", "python"), PYTHONPATH = NA
  )
  expect_match(printed, paste0(basename(venv), "/bin/python' -m pip install ."), fixed = TRUE)
  expect_match(printed, "No module named 'pydiana'")
})
