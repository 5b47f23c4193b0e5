# Repeats an audit by pydiana {{ version }}, with R and its cluster package (and vegan, for its distances):
#
#     Rscript audit.R
#
# It reruns the stated and the named recipe, prints the verdict, and stops with an error if that
# is not the audit's. It does not repeat the search, nor weigh its chances. It holds the data.
{% for source in result.sources %}
#
# {{ source.role | capitalize }}: {{ text(source.path) if source.path else "given in Python" }}
# SHA-256: {{ source.sha256 }}
{% endfor %}

library(cluster)

# ---- The data ----
# R misreads the last bit of some decimals, so numbers are fractions or hexadecimal.

x <- {{ data }}
n <- {{ result.outcome.tree.n }}  # the rows that are clustered
row_names <- {{ texts(result.names) if result.names else "seq_len(n)" }}
{% if names_as_numbers is not none %}
names_as_numbers <- {{ numbers(names_as_numbers) }}
{% endif %}

# ---- The claim ----

k <- {{ result.outcome.k }}
claim <- list()
{% if claim.labels is not none %}
claim$labels <- {{ numbers(claim.labels + 1) }}  # 0 for a row that has none
{% endif %}
{% if claim.tree %}
claim$merge <- matrix({{ numbers(claim.tree.merge) }}, ncol = 2, byrow = TRUE)
claim$height <- {{ numbers(claim.tree.linkage().T[2]) }}
# How far each height that hierarchy() lists may be off, as text files lose digits.
claim$leeway <- {{ numbers(claim.tolerance) if claim.tolerance.min() < claim.tolerance.max() else claim.tolerance[0] }}
{% endif %}
{% if claim.figures.sizes %}
claim$sizes <- {{ numbers(claim.figures.sizes) }}
{% endif %}
{% for name in claim.figures.fractions %}
claim${{ name }} <- c(printed = {{ claim.figures[name] }}, leeway = {{ "%.10g" | format(leeway(claim.figures[name])) }})
{% endfor %}

# ---- The platform ----

{{ probe }}
same_platform <- r_arithmetic()$fused == {{ fused | upper }}
if (!same_platform) cat("This R rounds otherwise than R on {{ named.platform }}, so ties may fall otherwise.\n")
{% if last_bits %}

# R on x86-64 cannot round as R on ARM does. It takes from pydiana the distances that differ there,
# checks that they are its own but for the last bits, and builds the tree.
as_on_arm <- function(found, rows) {
  if (same_platform || !identical(as.numeric(rows), as.numeric({{ "seq_len(n)" if result.order is none else "other_order" }}))) return(found)
  at <- {{ numbers(last_bits[0] + 1) }}
  there <- {{ numbers(last_bits[1]) }}
  stopifnot(abs(found$d[at] - there) <= 1e-12 * max(found$d))
  cat("  The last bits of", length(at), "distances are pydiana's model of {{ named.platform }}, not this R's.\n")
  found$d[at] <- there
  fit <- diana(found$d, diss = TRUE)
  list(tree = as.hclust(fit), d = found$d, dc = fit$dc)
}
{% endif %}

# ---- The recipes ----
{% if result.recipe.method == "no_splinter" %}

# Splits off the row that lies farthest from the others, and lets no row follow it.
never_grow_splinter <- function(d) {
  d <- unname(as.matrix(d))
  totals <- 0
  for (j in seq_len(n)) totals <- totals + d[, j]
  order <- seq_len(n)
  reach <- numeric(n - 1)
  for (last in n:2) {
    order[last] <- seed <- which.max(totals)
    totals[seed] <- -Inf
    totals <- totals - d[, seed]
    reach[last - 1] <- max(d[totals > -Inf, seed])
  }
  order[1] <- which.max(totals)
  merge <- cbind(c(-order[1], seq_len(n - 2)), -order[-1])
  structure(list(merge = merge, height = cummax(reach), order = order), class = "hclust")
}
{% endif %}
{% if result.recipe.nesting == "splits" %}

# Where a cluster has its parent's diameter, R's merge matrix may nest the two the wrong way
# round. This finds which split came first, by growing the splinter group again.
as_really_split <- function(fit, d) {
  d <- unname(as.matrix(d))
  left_size <- function(rows) {
    m <- d[rows, rows]
    sums <- function(among) Reduce(function(total, j) total + m[, j], which(among), 0)
    moved <- seq_along(rows) == which.max(sums(rows > 0))
    while (sum(!moved) > 1) {
      gain <- ifelse(moved, 0, sums(!moved) / (sum(!moved) - 1) - sums(moved) / sum(moved))
      if (max(gain) <= 0) break
      moved[which.max(gain)] <- TRUE
    }
    sum(moved == moved[1])
  }
  first <- last <- integer(n - 1)  # the leaves that each gap's split parts
  todo <- list(c(1, n))
  while (length(todo)) {
    from <- todo[[1]][1]
    to <- todo[[1]][2]
    todo <- todo[-1]
    if (from == to) next
    heights <- fit$height[from:(to - 1)]
    size <- which(heights == max(heights))
    if (length(size) > 1) size <- left_size(sort(fit$order[from:to]))
    gap <- from + size - 1
    first[gap] <- from
    last[gap] <- to
    todo <- c(list(c(from, gap), c(gap + 1, to)), todo)
  }
  tree <- as.hclust(fit)
  node <- -fit$order  # by each cluster's first leaf
  closing <- order(fit$height, -first, last)
  for (row in seq_len(n - 1)) {
    gap <- closing[row]
    tree$merge[row, ] <- node[c(first[gap], gap + 1)]
    node[first[gap]] <- row
  }
  tree
}
{% endif %}
{% for recipe in recipes %}

# {{ "Stated" if recipe in result.stated else "Nearest" if result.verdict == "not_reproduced" else "Found" }}: {{ recipe }}
recipe_{{ loop.index }} <- function(x, rows) {
{% for line in selection[recipe] + ["x <- x[rows, rows]" if square else "x <- x[rows, , drop = FALSE]"] + fit[recipe] %}
  {{ line }}
{% endfor %}
{% if recipe.method == "diana" %}
  list(tree = {{ "as_really_split(fit, d)" if recipe.nesting == "splits" else "as.hclust(fit)" }}, d = d, dc = fit$dc)
{% else %}
  alone <- fit$height[row(fit$merge)[fit$merge < 0]]
  list(tree = fit, d = d, dc = mean(1 - alone / max(fit$height)))
{% endif %}
}
{% if last_bits and recipe == named %}
here <- recipe_{{ loop.index }}
recipe_{{ loop.index }} <- function(x, rows) as_on_arm(here(x, rows), rows)
{% endif %}
{% endfor %}

# ---- The check ----
{% if claim.tree %}

# Describes a tree whichever way round its branches are drawn: for each row but the first, the
# lowest row, size and height of the cluster in which it stops being the lowest row itself.
hierarchy <- function(tree, rows) {
  lowest <- size <- numeric(n - 1)
  joins <- matrix(0, n, 3)
  for (i in seq_len(n - 1)) {
    parts <- tree$merge[i, ]
    lows <- c(rows[-parts[parts < 0]], lowest[parts[parts > 0]])
    lowest[i] <- min(lows)
    size[i] <- sum(parts < 0, size[parts[parts > 0]])
    joins[max(lows), ] <- c(lowest[i], size[i], tree$height[i])
  }
  joins[-1, , drop = FALSE]
}
{% endif %}

gives_claim <- function(title, recipe, rows = seq_len(n)) {
  cat(title, "\n", sep = "")
  found <- recipe(x, rows)
{% if result.recipe.height is not none %}
  k <- 1 + sum(found$tree$height > {{ "found$dc" if result.recipe.height == "dc" else numbers([result.recipe.height]) }})
{% endif %}
  labels <- unname(cutree(found$tree, k))
  sizes <- sort(tabulate(labels))
{% if result.recipe.min_size %}
  sizes <- sizes[sizes >= {{ result.recipe.min_size }}]
{% elif claim.covered < claim.n %}
  sizes <- tail(sizes, {{ claim.k }})
{% endif %}
  agrees <- c({{ "k = length(sizes) == %d" | format(claim.k) if claim.k }})
{% if claim.labels is not none %}
  labelled <- claim$labels > 0
  by_row <- labels[order(rows)][labelled]
  by_row <- match(by_row, unique(by_row))
  agrees["labels"] <- all(by_row == claim$labels[labelled])
  if (!agrees["labels"]) {
    counts <- table(claimed = claim$labels[labelled], found = by_row)
    if (k <= 20) print(counts)
    strays <- apply(counts, 2, which.max)[by_row] != claim$labels[labelled]
    cat("  claimed apart from most of their cluster:", head(row_names[labelled][strays], 20), "\n")
  }
{% if result.recipe.min_size %}
  agrees["dropped rows"] <- sum(sizes) == sum(labelled)
{% endif %}
{% endif %}
{% if claim.tree %}
  ours <- hierarchy(found$tree, rows)
  theirs <- hierarchy(claim, seq_len(n))
  agrees["clusters"] <- all(ours[, 1:2] == theirs[, 1:2])
  agrees["heights"] <- all(abs(ours[, 3] - theirs[, 3]) <= claim$leeway)
{% endif %}
{% if claim.figures.sizes %}
  agrees["sizes"] <- length(sizes) == length(claim$sizes) && all(sizes == claim$sizes)
{% endif %}
{% if claim.figures.silhouette is not none %}
  found$silhouette <- if (k > 1 && k < n) summary(silhouette(labels, found$d))$avg.width else NA
  cat("  silhouette = ", found$silhouette, "\n", sep = "")
{% endif %}
{% if claim.figures.cophenetic is not none %}
  found$cophenetic <- cor(as.vector(found$d), as.vector(cophenetic(found$tree)))
  cat("  cophenetic correlation = ", found$cophenetic, "\n", sep = "")
{% endif %}
{% for name in claim.figures.fractions %}
  agrees["{{ name }}"] <- isTRUE(abs(found${{ name }} - claim${{ name }}[["printed"]]) <= claim${{ name }}[["leeway"]])
{% endfor %}
  cat("  dc = ", found$dc, "; sizes at k = ", k, ": ", toString(tabulate(labels), 200), "\n", sep = "")
  cat(sprintf("  %s: %s\n", names(agrees), ifelse(agrees, "as claimed", "NOT as claimed")), sep = "")
  all(agrees)
}

{% if result.order is not none %}
other_order <- {{ numbers(result.order + 1) }}
{% endif %}
verdict <- {% for recipe in recipes %}
if (gives_claim({{ text(recipe | string) }}, recipe_{{ loop.index }})) {
  "{{ "reproduced" if recipe in result.stated else result.verdict if result.order is none and result.chance is not none else "a match that the audit did not find" }}"
} else {% endfor %}
{% if result.order is not none %}
if (gives_claim("With the rows in the other order", recipe_{{ recipes.index(named) + 1 }}, other_order)) {
  "{{ result.verdict }}"
} else {% endif %}
{
  "not_reproduced"
}
cat("verdict: ", verdict, "\n", sep = "")
if (verdict != "{{ result.verdict }}") stop("The audit's verdict was {{ result.verdict }}, but this R does not confirm it.")
