# Time the R package beside cluster, and print lines of: work, our seconds, peer, its seconds.
# from_r.py runs this. It stops if the two results are not identical.
seconds <- function(work, budget = 1.5) {
  times <- numeric()
  while (sum(times) < budget && length(times) < 300) {
    started <- Sys.time()
    result <- work()
    times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
  }
  structure(min(times), result = result)
}

report <- function(name, ours, peer = "", theirs = "") cat("time", name, ours, peer, theirs, "\n", sep = "\t")

side_by_side <- function(name, work) {
  pydiana::with_pydiana(work())
  ours <- pydiana::with_pydiana(seconds(work))
  theirs <- seconds(work)
  stopifnot(identical(attr(ours, "result"), attr(theirs, "result")))
  report(name, ours, "cluster", theirs)
}

blobs <- function(n, p = 8) {
  set.seed(1)
  x <- matrix(runif(8 * p, -10, 10), 8)[sample(8, n, TRUE), ] + rnorm(n * p)
  structure(x, dimnames = list(paste0("gene", seq_len(n)), NULL))
}

# Six time points with three samples each, and genes that follow one of eight courses.
time_course <- function(genes) {
  samples <- data.frame(time = factor(rep(1:6, each = 3)), row.names = paste0("sample", 1:18))
  counts <- 8 + blobs(genes, 6)[, samples$time] / 5 + rnorm(genes * 18, sd = 0.3)
  colnames(counts) <- rownames(samples)
  function() {
    found <- suppressMessages(DEGreport::degPatterns(counts, samples, time = "time", plot = FALSE))
    stopifnot(length(unique(found$df$cluster)) > 1)
    found$df
  }
}

if (identical(commandArgs(TRUE), "degPatterns")) {
  side_by_side("`degPatterns`, 2,500 genes; identical groups", time_course(2500))
  quit()
}

genes <- blobs(15000, 12)
report("15,000 genes by 12, first call, Python's start included", seconds(function() pydiana::diana(genes), 1e-9))
report("15,000 genes by 12", seconds(function() pydiana::diana(genes)))
wide <- as.data.frame(blobs(15000, 100))
report("15,000 genes by 100, data frame, `stand`", seconds(function() pydiana::diana(wide, stand = TRUE)))
d <- dist(genes)
report("15,000 genes, `dist` object", seconds(function() pydiana::diana(d)))

for (n in c(20, 50, 200, 2000)) {
  x <- blobs(n)
  side_by_side(paste0("n = ", format(n, big.mark = ","), ", matrix"), function() cluster::diana(x))
}
frame <- as.data.frame(x)
side_by_side("n = 2,000, data frame, `stand`", function() cluster::diana(frame, stand = TRUE))
d <- dist(x)
side_by_side("n = 2,000, `dist` object", function() cluster::diana(d))
square <- as.matrix(d)
side_by_side("n = 2,000, matrix with `diss`", function() cluster::diana(square, diss = TRUE))
