# Record every call of cluster::diana, for `pydiana parity --script`.
#
# R reads this as the user's profile, so Rscript then runs the script just as it always does, and any
# R process that the script starts is watched too. Each record is an .rds file of plain vectors.
local(envir = new.env(parent = baseenv()), {
  folder <- Sys.getenv("PYDIANA_RECORDS")
  for (file in strsplit(Sys.getenv("PYDIANA_R_CODE"), "\n")[[1]]) sys.source(file, environment())

  write_record <- function(name, ...) {
    as_utf8 <- function(text) {
      unmarked <- Encoding(text) == "unknown" & validUTF8(text)
      text[!unmarked] <- enc2utf8(text[!unmarked])
      iconv(text, "UTF-8", "UTF-8", sub = "byte")
    }
    path <- file.path(folder, name)
    record <- rapply(list(...), as_utf8, "character", how = "replace")
    saveRDS(record, paste0(path, ".part"), compress = FALSE)
    file.rename(paste0(path, ".part"), paste0(path, ".rds")) # whole or absent, even if R is killed
  }
  or_null <- function(expr) tryCatch(suppressWarnings(expr), error = function(error) NULL)
  made <- 0L
  stamp <- function() { # these sort by time, and differ even if the clock is coarse
    sprintf("%020.0f-%09d-%d", 1e6 * as.numeric(Sys.time()), made <<- made + 1L, Sys.getpid())
  }

  # Where a call was made

  argument <- grep("^--file=", commandArgs(), value = TRUE)[1]
  script <- normalizePath(gsub("~+~", " ", substring(argument, 8), fixed = TRUE), mustWork = FALSE)
  finished <- 0 # top-level statements
  parsed <- list()
  addTaskCallback(function(...) { finished <<- finished + 1; TRUE })
  options(keep.source = TRUE)
  # Compiling a top-level loop would discard its line numbers.
  if (!nzchar(Sys.getenv("R_ENABLE_JIT"))) Sys.setenv(R_ENABLE_JIT = 2)

  # Only so much is parsed, as Rscript runs a script up to its first syntax error.
  top_statement <- function() {
    if (length(parsed) <= finished) {
      parsed <<- attr(parse(script, n = finished + 1, keep.source = TRUE), "srcref")
    }
    parsed[[finished + 1]]
  }

  place_of <- function(reference) {
    source <- attr(reference, "srcfile")
    place <- list(file = source$filename, line = reference[1], code = as.character(reference))
    if (place$file == "<text>") return(NULL)
    if (place$file == "") { # Rscript numbers the lines of each top-level statement from 1
      so_far <- paste0(readLines(script, top_statement()[3]), "\n", collapse = "")
      start <- max(gregexpr(source$lines, so_far, fixed = TRUE, useBytes = TRUE)[[1]])
      if (start < 0) return(NULL)
      place$line <- place$line + sum(charToRaw(so_far)[seq_len(start - 1)] == charToRaw("\n"))
      place$file <- script
    }
    place
  }

  # Follow the callers of a frame out of the packages, to a statement that the author wrote.
  site_of <- function(frame) {
    calls <- sys.calls()
    frames <- sys.frames()
    parents <- sys.parents()
    via <- character()
    place <- NULL
    while (is.null(place) && frame > 0) {
      caller <- min(parents[frame], frame - 1)
      scope <- if (caller) frames[[caller]] else globalenv()
      if (isNamespace(home <- topenv(scope))) {
        if (!isBaseNamespace(home)) via <- c(name_in(home, sys.function(caller)), via)
      } else {
        # Arguments are lazy, and source() uses eval(): the statement is the scope's latest call.
        latest <- max(0, which(vapply(frames[seq_len(frame - 1)], identical, NA, scope)))
        place <- or_null(place_of(attr(calls[[latest + 1]], "srcref")))
      }
      frame <- caller
    }
    top <- or_null(place_of(top_statement()))
    c(if (is.null(place)) top else place, list(top_line = top$line, via = unique(via[!grepl("^magrittr", via)])))
  }

  # A function may have been passed on as FUN, so look its name up.
  known <- list()
  name_in <- function(namespace, f) {
    for (each in known) if (identical(each$f, f)) return(each$name)
    name <- Find(function(name) identical(namespace[[name]], f), getNamespaceExports(namespace))
    name <- paste(c(getNamespaceName(namespace), name), collapse = "::")
    known[[length(known) + 1]] <<- list(f = f, name = name)
    name
  }

  # What went in

  describe_input <- function(x, diss) {
    input <- diana_input(x, diss)
    if (diss && is.matrix(input$values)) input$values <- stats::as.dist(input$values)
    found <- list(
      values = as.double(unclass(input$values)), n = input$n,
      labels = if (!is.null(input$labels)) as.character(input$labels),
      whole = is.integer(input$values)
    )
    if (!diss) {
      found$p <- ncol(input$values)
      found$columns <- colnames(input$values)
      if (is.data.frame(x)) found$classes <- unname(vapply(x, function(v) rev(class(v))[1], ""))
    } else if (is.null(dim(x))) {
      found$made_by <- as.character(c(attr(x, "method"), attr(x, "Metric")))[1]
    } else if (nrow(x) == ncol(x)) {
      x <- as.double(as.matrix(x))
      dim(x) <- c(input$n, input$n)
      found$diagonal <- max(abs(diag(x)))
      found$asymmetry <- max(abs(x - t(x)))
    }
    found
  }

  record_call <- function(call, arguments, frame) {
    name <- stamp()
    call[[1]] <- quote(diana)
    x <- arguments$x
    diss <- isTRUE(as.logical(arguments$diss))
    write_record(
      paste0(name, ".call"),
      site = site_of(frame), call = deparse(call, 100L, nlines = 3L),
      class = class(x)[1], shape = as.double(dim(x)), diss = diss,
      metric = if ("metric" %in% names(call)) or_null(as.character(arguments$metric)),
      stand = isTRUE(or_null(as.logical(arguments$stand))),
      stop_at_k = or_null(as.double(arguments$stop.at.k)),
      input = tryCatch(suppressWarnings(describe_input(x, diss)), error = conditionMessage),
      r = list(
        version = sprintf("R %s, cluster %s, %s", getRversion(), getNamespaceVersion("cluster"),
                          R.version$platform),
        arithmetic = arithmetic()
      )
    )
    name
  }
  probed <- NULL
  arithmetic <- function() if (is.null(probed)) probed <<- r_arithmetic() else probed

  watch <- function(...) {
    original <- get("diana", asNamespace("cluster"))
    watcher <- function() {
      call <- match.call()
      list(x, diss) # the script's own errors and warnings arise here, and are not ours to catch
      name <- paste0(record_call(call, environment(), sys.nframe()), ".result")
      forwarded <- call
      forwarded[] <- lapply(c("diana", names(call)[-1]), as.name)
      started <- Sys.time()
      tree <- withCallingHandlers(
        eval(forwarded, list(diana = original), environment()),
        error = function(error) write_record(name, refusal = conditionMessage(error))
      )
      write_record(
        name, seconds = as.numeric(Sys.time() - started, units = "secs"),
        order = tree$order, height = tree$height, dc = tree$dc, merge = as.vector(t(tree$merge)),
        diss = as.vector(tree$diss), data = as.vector(tree[["data"]]),
        labels = if (!is.null(tree$order.lab)) as.character(tree$order.lab)
      )
      tree$call <- call
      tree
    }
    formals(watcher) <- formals(original)
    replace_diana(original, watcher)
  }
  # Waiting leaves the choice of library, and so of cluster's version, to the script.
  if (isNamespaceLoaded("cluster")) watch()
  setHook(packageEvent("cluster", "onLoad"), watch)

  # Plots that name no file would overwrite Rplots.pdf.
  options(device = function(...) grDevices::pdf(NULL))

  if (!file.exists(file.path(folder, "started.rds"))) { # the script, not a process that it started
    write_record("started")
    globalCallingHandlers(error = function(error) {
      write_record("error", message = conditionMessage(error), line = or_null(top_statement()[1]))
    })
  }
  invisible()
})

if (file.exists(Sys.getenv("PYDIANA_OWN_PROFILE"))) source(Sys.getenv("PYDIANA_OWN_PROFILE"))
