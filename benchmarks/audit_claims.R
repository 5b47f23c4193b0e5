# Plays the authors and the referee for audit_proof.py, with no code of pydiana's.
#
#     Rscript audit_claims.R publish FOLDER COUNT SEED   COUNT true claims and COUNT false ones
#     Rscript audit_claims.R referee FOLDER              reruns each recipe that an audit named

library(cluster)
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[2])
pick <- function(...) {
  odds <- c(...)
  sample(names(odds), 1, prob = odds)
}

# ---- Recipes, written as an author would write them ----

prepare <- function(frame, recipe) {
  if (recipe$categories == "dropped") frame <- Filter(is.numeric, frame)
  if (recipe$categories == "codes") frame[] <- as.data.frame(data.matrix(frame))
  if (recipe$left_in == "row_numbers") frame <- cbind(X = seq_len(nrow(frame)), frame)
  if (recipe$left_in == "row_names") frame <- cbind(X = rank(tolower(rownames(frame))), frame)
  frame
}

rescale <- function(x, scaling) {
  each <- function(f) apply(x, 2, function(v) f(v, v[!is.na(v)]))
  switch(scaling,
    none = x,
    stand = each(function(v, seen) (v - colMeans(cbind(seen))) / mean(abs(seen - mean(seen)))),
    zscore = scale(x),
    zscore_n = each(function(v, seen) (v - mean(seen)) / sqrt(mean((seen - mean(seen))^2))),
    minmax = each(function(v, seen) (v - min(seen)) / (max(seen) - min(seen)))
  )
}

dissimilarities <- function(frame, recipe) {
  if (recipe$metric == "gower") return(daisy(frame, "gower", warnType = FALSE))
  x <- rescale(as.matrix(frame), recipe$scaling)
  if (recipe$metric %in% c("pearson", "spearman", "kendall")) {
    as.dist(1 - cor(t(x), method = recipe$metric))
  } else if (recipe$metric %in% c("euclidean", "manhattan") && !recipe$by_dist) {
    daisy(x, recipe$metric, warnType = FALSE)
  } else {
    dist(x, recipe$metric)
  }
}

# DIANA as tutorials write it: split the widest cluster next, with or without the splinter group.
top_down <- function(d, grow) {
  m <- as.matrix(d)
  n <- nrow(m)
  sums <- function(rows, among) Reduce(function(total, j) total + m[rows, j], among, 0)
  clusters <- list(seq_len(n))
  widths <- max(m)
  parents <- list(NULL)
  tree <- list(merge = matrix(0L, n - 1, 2), height = numeric(n - 1), labels = labels(d))
  for (row in (n - 1):1) {
    at <- which.max(widths)
    rest <- clusters[[at]]
    splinter <- rest[which.max(sums(rest, rest))]
    while (length(rest <- setdiff(rest, splinter)) > 1 && grow) {
      gain <- sums(rest, rest) / (length(rest) - 1) - sums(rest, splinter) / length(splinter)
      if (max(gain) <= 0) break
      splinter <- sort(c(splinter, rest[which.max(gain)]))
    }
    sides <- if (splinter[1] < rest[1]) list(splinter, rest) else list(rest, splinter)
    if (row < n - 1) tree$merge[parents[[at]]] <- row
    tree$merge[row, ] <- -sapply(sides, min)
    tree$height[row] <- widths[at]
    swap <- function(old, new) append(old[-at], new, at - 1)
    clusters <- swap(clusters, sides)
    widths <- swap(widths, sapply(sides, function(s) if (length(s) > 1) max(m[s, s]) else -1))
    parents <- swap(parents, list(cbind(row, 1), cbind(row, 2)))
  }
  tree$order <- unlist(clusters)
  structure(tree, class = "hclust")
}

analyse <- function(frame, recipe, rows) {
  frame <- prepare(frame, recipe)[rows, , drop = FALSE]
  d <- dissimilarities(frame, recipe)
  direct <- recipe$metric %in% c("euclidean", "manhattan") && recipe$scaling %in% c("none", "stand")
  fit <- if (recipe$method == "no_splinter" || recipe$nesting == "splits") {
    top_down(d, grow = recipe$method == "diana")
  } else if (recipe$method != "diana") {
    hclust(d, recipe$method)
  } else if (direct && !recipe$by_dist) {
    diana(frame, metric = recipe$metric, stand = recipe$scaling == "stand")
  } else {
    diana(d)
  }
  tree <- as.hclust(fit)
  alone <- tree$height[row(tree$merge)[tree$merge < 0]]
  tree$merge[tree$merge < 0] <- -rows[-tree$merge[tree$merge < 0]]  # back to the file's rows
  list(fit = fit, tree = tree, d = d, rows = rows, dc = mean(1 - alone / max(tree$height)))
}

cut_of <- function(found, k) {
  labels <- unname(cutree(found$tree, k))
  match(labels, unique(labels))
}
width_of <- function(found, k) mean(silhouette(cut_of(found, k)[found$rows], found$d)[, 3])

# ---- Publishing ----

make_data <- function(kind, n, p) {
  groups <- sample(3, n, replace = TRUE)
  blobs <- (matrix(rnorm(3 * p, sd = 2), 3)[groups, ] + rnorm(n * p)) %*% diag(10^runif(p, -1, 2))
  likert <- matrix(sample(5, n * p, replace = TRUE), n)
  gaps <- function(x) replace(x, cbind(sample(n, n %/% 6), sample(p, n %/% 6, TRUE)), NA)
  as.data.frame(switch(kind,
    blobs = blobs,
    gaussian = matrix(rnorm(n * p), n),
    one_decimal = round(blobs + 50, 1),
    likert = likert,
    missing = gaps(if (runif(1) < 0.5) likert else blobs),
    mixed = data.frame(
      round(blobs, 2),
      colour = factor(c("red", "green", "blue")[ifelse(runif(n) < 0.7, groups, 1)]),
      shape = factor(sample(c("round", "square", "flat", "long"), n, replace = TRUE)),
      flag = runif(n) < 0.4
    ),
    get(kind)
  ))
}

draw_recipe <- function(frame) {
  mixed <- !all(sapply(frame, is.numeric))
  metric <- pick(
    euclidean = 8, manhattan = 5, gower = if (mixed) 12 else 1, maximum = 1, canberra = 1,
    pearson = !mixed && !anyNA(frame) && ncol(frame) > 4 && all(apply(frame, 1, sd) > 0)
  )
  method <- if (metric %in% c("maximum", "canberra")) "diana" else pick(
    diana = 40, no_splinter = 3, complete = 1, average = 1, ward.D2 = 1, ward.D = 1, single = 1,
    mcquitty = 1
  )
  plain <- method != "diana" || metric == "pearson"
  list(
    metric = metric, method = method,
    scaling = if (metric %in% c("gower", "pearson")) "none" else {
      pick(none = 1, stand = 1, zscore = 1, zscore_n = 1, minmax = 1)
    },
    categories = if (mixed && metric != "gower") pick(codes = 2, dropped = 1) else "",
    left_in = if (!plain && runif(1) < 0.15) "row_numbers" else "",
    by_dist = metric %in% c("euclidean", "manhattan") && runif(1) < 0.3,
    nesting = if (method == "diana" && runif(1) < 0.1) "splits" else "r"
  )
}

# Returns what the files claim, for the referee.
write_claim <- function(found, form, k, frame, file, fault) {
  n <- nrow(frame)
  claim <- list(k = k)
  shift <- if (fault == "altered dc") -runif(1, 0.005, 0.05) else 0
  if (form %in% c("labels", "column")) {
    labels <- cut_of(found, k)
    if (fault == "moved labels") {
      movable <- which(duplicated(labels))
      moved <- movable[sample(length(movable), min(length(movable), sample(2:4, 1)))]
      labels[moved] <- (labels[moved] + sample(k - 1, length(moved), TRUE) - 1) %% k + 1
    }
    claim$labels <- match(labels, unique(labels))
    table <- data.frame(cluster = sample(k)[labels], row.names = rownames(frame))
    if (form == "labels") {  # sorted by cluster, as papers list them: the row order is not shown
      write.csv(table[order(table$cluster), , drop = FALSE], paste0(file, "-claim.csv"))
    } else {
      write.csv(cbind(frame, table), paste0(file, "-data.csv"))
    }
  } else if (form == "figures") {
    claim$sizes <- sort(tabulate(cut_of(found, k)))
    claim$dc <- round(found$dc + shift, 4)
    claim$silhouette <- round(width_of(found, k), 3)
    text <- '{"sizes": [%s], "dc": %.4f, "silhouette": %.3f}'
    writeLines(sprintf(text, toString(claim$sizes), claim$dc, claim$silhouette), paste0(file, "-claim.json"))
  } else {
    claim$tree <- found$tree
    if (form == "linkage") {
      merge <- found$tree$merge
      sizes <- numeric(n - 1)
      for (i in seq_len(n - 1)) sizes[i] <- sum(merge[i, ] < 0, sizes[merge[i, merge[i, ] > 0]])
      linkage <- cbind(ifelse(merge < 0, -merge - 1, n + merge - 1), found$tree$height, sizes)
      write.table(linkage, paste0(file, "-claim.txt"), row.names = FALSE, col.names = FALSE)
    } else {
      object <- if (form == "hclust") as.hclust(found$fit) else found$fit
      if (shift != 0) object$dc <- claim$dc <- round(found$dc + shift, 4)
      saveRDS(object, paste0(file, "-claim.rds"))
    }
  }
  claim
}

publish_one <- function(id, fault) {
  made_up <- c(blobs = 3, gaussian = 2, one_decimal = 2, likert = 4, missing = 2, mixed = 4)
  real <- c(USArrests = 1, ruspini = 0.5, agriculture = 0.3, iris = 0.7, swiss = 0.5, mtcars = 0.5)
  kind <- if (fault == "other data") pick(made_up) else pick(made_up, real)
  n <- sample(20:120, 1)
  p <- sample(3:7, 1)
  frame <- make_data(kind, n, p)
  n <- nrow(frame)
  if (kind %in% names(made_up) && runif(1) < 0.5) rownames(frame) <- paste0("s", sample(100:999, n))
  write.csv(frame, paste0(id, "-data.csv"))
  used <- if (fault == "other data") `rownames<-`(make_data(kind, n, p), rownames(frame)) else frame
  recipe <- draw_recipe(frame)
  shuffled <- fault == "" && recipe$method == "diana" && recipe$nesting == "r" && runif(1) < 0.15
  found <- analyse(used, recipe, if (shuffled) sample(n) else seq_len(n))
  is_diana <- inherits(found$fit, "diana")
  form <- switch(fault,
    "moved labels" = pick(labels = 2, column = 1),
    "altered dc" = pick(figures = 1, diana = 2 * is_diana),
    pick(labels = 4, column = 1, figures = 2, linkage = 1, diana = 2 * is_diana, hclust = 1)
  )
  saveRDS(write_claim(found, form, sample(2:6, 1), frame, id, fault), paste0(id, "-truth.rds"))
  stated <- pick(nothing = 2, truthfully = 1, defaults = 1)
  data.frame(id, fault, data = kind, form, shuffled, stated, recipe)
}

# ---- Refereeing ----

gives_claim <- function(found, claim, k) {
  near <- function(value, printed, decimals) abs(value - printed) <= 0.5 / 10^decimals + 1e-9
  clusters <- function(tree) {
    members <- list()
    for (i in seq_along(tree$height)) {
      parts <- tree$merge[i, ]
      members[[i]] <- sort(c(-parts[parts < 0], unlist(members[parts[parts > 0]])))
    }
    heights <- setNames(tree$height, sapply(members, toString))
    heights[order(names(heights))]
  }
  all(
    is.null(claim$labels) || all(cut_of(found, k) == claim$labels),
    is.null(claim$sizes) || all(sort(tabulate(cut_of(found, k))) == claim$sizes),
    is.null(claim$dc) || near(found$dc, claim$dc, 4),
    is.null(claim$silhouette) || near(width_of(found, k), claim$silhouette, 3),
    is.null(claim$tree) || isTRUE(all.equal(clusters(found$tree), clusters(claim$tree), 1e-9))
  )
}

referee_one <- function(audit) {
  frame <- read.csv(paste0(audit$id, "-data.csv"), row.names = 1, stringsAsFactors = TRUE)
  frame$cluster <- NULL
  claim <- readRDS(paste0(audit$id, "-truth.rds"))
  rows <- if (audit$order == "") seq_len(nrow(frame)) else scan(text = audit$order, quiet = TRUE)
  script <- tryCatch(
    tail(capture.output(sys.source(paste0(audit$id, ".R"), new.env())), 1),
    error = conditionMessage
  )
  data.frame(id = audit$id, gives = gives_claim(analyse(frame, audit, rows), claim, claim$k), script)
}

if (arguments[1] == "publish") {
  count <- as.integer(arguments[3])
  set.seed(as.integer(arguments[4]))
  faults <- c(rep("", count), rep_len(c("moved labels", "other data", "altered dc"), count))
  cases <- Map(publish_one, sprintf("case%04d", seq_along(faults)), faults)
  write.csv(do.call(rbind, cases), "cases.csv", row.names = FALSE)
} else {
  audits <- read.csv("audits.csv", colClasses = "character")
  audits$by_dist <- audits$by_dist == "True"
  rulings <- lapply(split(audits, audits$id), function(row) referee_one(as.list(row)))
  write.csv(do.call(rbind, rulings), "rulings.csv", row.names = FALSE)
  cat(R.version.string, ", cluster ", format(packageVersion("cluster")), sep = "")
}
