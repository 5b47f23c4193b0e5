session <- new.env()

# Return the fields of the tree, computed in Python. See inst/python/pydiana_for_r.py.
fit <- function(x, metric, labels, keep_diss, progress) {
  bridge <- python()
  # reticulate shares a plain array of doubles with NumPy, but turns a vector into a list.
  if (is.object(x) || !is.matrix(x)) {
    attributes(x) <- list(dim = if (is.matrix(x)) dim(x) else length(x))
  }
  if (!is.double(x)) storage.mode(x) <- "double" # or an integer NA would arrive as a number
  threads <- getOption("pydiana.threads")
  if (is.numeric(threads)) threads <- as.integer(threads)
  found <- bridge$fit(x, metric, session$platform, keep_diss, threads, progress)
  if (is.null(found)) {
    names <- enc2utf8(as.character(if (is.null(labels)) character() else labels))
    stop(bridge$refusal(x, metric, session$platform, threads, as.list(names)), call. = FALSE)
  }
  found
}

# Start Python on first use, and return the module that answers this package.
python <- function() {
  if (is.null(session$bridge)) {
    bridge <- import_bridge()
    probe <- new.env(parent = baseenv())
    sys.source(bridge$ARITHMETIC_PROBE, probe)
    session$platform <- do.call(bridge$platform_of, probe$r_arithmetic())
    session$bridge <- bridge
  }
  session$bridge
}

import_bridge <- function() {
  if (package_version(getNamespaceVersion("reticulate")) < "1.38") {
    stop("pydiana needs reticulate 1.38 or newer, as older ones cannot use NumPy 2. Update it with:\n",
         "  install.packages(\"reticulate\")", call. = FALSE)
  }
  # Left to itself, reticulate would download a new Python, which has no pydiana.
  if (!nzchar(Sys.getenv("RETICULATE_USE_MANAGED_VENV"))) {
    Sys.setenv(RETICULATE_USE_MANAGED_VENV = "no")
    on.exit(Sys.unsetenv("RETICULATE_USE_MANAGED_VENV"))
  }
  tryCatch({
    reticulate::import("pydiana") # so that reticulate prefers a Python that has it
    reticulate::import_from_path("pydiana_for_r", system.file("python", package = "pydiana"))
  }, error = stop_with_remedy)
}

stop_with_remedy <- function(error) {
  config <- if (reticulate::py_available()) reticulate::py_config()
  if (is.null(config) || config$version < "3.11") {
    problem <- "pydiana needs Python 3.11 or newer, and could not start one."
    command <- "python3 -m venv .venv && .venv/bin/python -m pip install ."
  } else {
    problem <- paste("The Python at", config$python, "cannot import pydiana.")
    command <- paste(shQuote(config$python), "-m pip install .")
  }
  stop(problem, " ", sub("\n.*", "", conditionMessage(error)), "\n",
       "To install it, run this in a clone of pydiana:\n  ", command, "\n",
       "To choose the Python that has it, restart R and begin with:\n",
       "  Sys.setenv(RETICULATE_PYTHON = \"path/to/.venv/bin/python\")", call. = FALSE)
}
