# Forty more short analyses with cluster::diana, as blogs, theses and papers do them (set 2).
# Each gives the raw table, what the text states, and a script printing what the reader sees.

analysis("blog: standardise inside diana, four groups",
  data = USArrests, stated = list(metric = "euclidean", scaling = "stand"), style = "knitr",
  script = {
    fit <- diana(x = raw, stand = TRUE, metric = "euclidean")
    grp <- cutree(fit, k = 4)
    print(head(grp, 10))
    print(table(grp))
  })

analysis("scaled flowers, coefficient and sizes",
  data = iris, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    iris.scaled <- scale(raw[, 1:4])
    fit <- diana(iris.scaled)
    print(fit$dc)
    clust <- cutree(fit, k = 3)
    print(table(clust))
  })

analysis("provinces as they are, coefficient only",
  data = swiss, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("> dv$dc\n")
    print(fit$dc)
  })

analysis("scaled states against census region",
  data = data.frame(state.x77, Region = state.region), stated = list(), style = "knitr",
  script = {
    fit <- diana(scale(raw[, sapply(raw, is.numeric)]))
    print(fit$dc)
    print(table(cutree(as.hclust(fit), 4), raw$Region))
  })

analysis("textbook animals with missing values left in",
  data = animals, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("> print(ani.div)\n")
    print(fit)
  })

analysis("car segments: factors declared, Gower",
  data = mtcars, stated = list(metric = "gower"), style = "knitr",
  script = {
    df <- raw
    for (v in c("cyl", "vs", "am", "gear", "carb")) df[[v]] <- as.factor(df[[v]])
    fit <- diana(daisy(df, metric = "gower"), diss = TRUE)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("scaled geyser, sentence with sizes",
  data = faithful, stated = list(scaling = "zscore"), style = "plain",
  script = {
    fit <- diana(scale(raw))
    n <- table(cutree(as.hclust(fit), 2))
    cat(sprintf("The structure is strong (DC = %.4f). The first split separates\n", fit$dc))
    cat(sprintf("%d eruptions from the other %d.\n", n[1], n[2]))
  })

analysis("log-transformed rock measurements",
  data = rock, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(log(raw + 1))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    print(table(Cluster = cutree(as.hclust(fit), 3)))
  })

analysis("slip: numeric columns include the year",
  data = penguins, stated = list(), style = "knitr",
  script = {
    num <- na.omit(raw[, sapply(raw, is.numeric)])
    fit <- diana(scale(num))
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 3)))
  })

analysis("Manhattan distance between countries",
  data = agriculture, stated = list(metric = "manhattan"), style = "knitr",
  script = {
    d <- daisy(raw, metric = "manhattan")
    fit <- diana(d)
    print(fit$height)
    print(fit$dc)
  })

analysis("thesis: z-scores, three clusters, profile table",
  data = LifeCycleSavings, stated = list(metric = "euclidean", scaling = "zscore"),
  style = "plain",
  script = {
    fit <- diana(scale(raw), metric = "euclidean")
    cl <- cutree(as.hclust(fit), 3)
    prof <- aggregate(raw, list(Cluster = cl), mean)
    prof$N <- as.vector(table(cl))
    print(round(prof, 2), row.names = FALSE)
  })

analysis("Bray-Curtis on square-rooted concentrations",
  data = chorSub, stated = list(metric = "bray-curtis"), style = "plain",
  script = {
    m <- sqrt(pmax(raw, 0))
    bc <- dist(m, "manhattan") / as.dist(outer(rowSums(m), rowSums(m), "+"))
    fit <- diana(bc)
    cat(sprintf("Sites formed three groups (divisive coefficient = %.2f).\n", fit$dc))
    print(table(group = cutree(as.hclust(fit), 3)))
  })

analysis("small homework table, membership vector",
  data = women, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("> cutree(as.hclust(d), 3)\n")
    print(cutree(as.hclust(fit), 3))
    cat("> d$dc\n")
    print(fit$dc)
  })

analysis("rating scales clustered after transposing",
  data = USJudgeRatings, stated = list(), style = "knitr",
  script = {
    fit <- diana(t(raw))
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("complete states only, default distance",
  data = votes.repub, stated = list(), style = "knitr",
  script = {
    votes <- na.omit(raw)
    fit <- diana(votes)
    print(fit$dc)
  })

analysis("silhouette by number of clusters",
  data = ruspini, stated = list(metric = "euclidean"), style = "knitr",
  script = {
    z <- scale(raw)
    fit <- diana(z)
    sil <- sapply(2:6, function(k) mean(silhouette(cutree(fit, k), dist(z))[, "sil_width"]))
    print(data.frame(k = 2:6, silhouette = round(sil, 4)))
    print(fit$dc)
  })

analysis("slip: scales the data but clusters the original",
  data = state.x77, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- raw
    df_scaled <- scale(df)
    fit <- diana(df)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 5)))
  })

analysis("expression-style profiles, Pearson distance between rows",
  data = as.data.frame(USJudgeRatings), stated = list(metric = "pearson"), style = "plain",
  script = {
    fit <- diana(as.dist(1 - cor(t(raw), method = "pearson")), diss = TRUE)
    cat("Divisive coefficient:", round(fit$dc, 3), "\n")
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("continuous car variables, Manhattan, standardised",
  data = mtcars, stated = list(), style = "plain",
  script = {
    fit <- diana(raw[, c(1, 3:7)], metric = "manhattan", stand = TRUE)
    cat("> hc$dc\n")
    print(fit$dc)
    cat("> table(cutree(hc, 3), mtcars$am)\n")
    print(table(cutree(fit, 3), raw$am))
  })

analysis("one variable clustered, compared with feed",
  data = chickwts, stated = list(), style = "knitr",
  script = {
    fit <- diana(dist(raw$weight))
    print(table(raw$feed, cutree(as.hclust(fit), 3)))
  })

analysis("seasonal shape of each year from a monthly series",
  data = as.data.frame(Seatbelts), stated = list(metric = "euclidean"), style = "plain",
  script = {
    m <- matrix(raw$DriversKilled / raw$kms, ncol = 12, byrow = TRUE)
    rownames(m) <- 1969:1984
    fit <- diana(t(scale(t(m))))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    print(cutree(as.hclust(fit), 3))
  })

analysis("scaled survey, coefficient in a message",
  data = attitude, stated = list(), style = "knitr",
  script = {
    data_std <- scale(raw)
    fit <- diana(data_std)
    cat("Divisive Coefficient (DC):", fit$dc, "\n")
    cluster <- cutree(as.hclust(fit), k = 2)
    print(as.data.frame(table(cluster)))
  })

analysis("two outlying states removed",
  data = USArrests, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    df <- raw[!rownames(raw) %in% c("Alaska", "Nevada"), ]
    fit <- diana(dist(scale(df)))
    print(fit$dc)
    print(table(cutree(as.hclust(fit), 3)))
  })

analysis("all complete rows, date columns and all",
  data = airquality, stated = list(), style = "plain",
  script = {
    fit <- diana(na.omit(raw))
    cat("> res$dc\n")
    print(fit$dc)
    cat("> table(cutree(res, k = 4))\n")
    print(table(cutree(fit, k = 4)))
  })

analysis("slip: factors passed straight to diana",
  data = flower, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    cat("> fit$order\n")
    print(fit$order)
  })

analysis("centred log-ratios of a composition",
  data = pluton, stated = list(metric = "aitchison"), style = "plain",
  script = {
    lx <- log(as.matrix(raw))
    fit <- diana(lx - rowMeans(lx))
    n <- table(cutree(as.hclust(fit), 3))
    cat(sprintf("Batches split into groups of %d, %d and %d (DC = %.3f).\n",
                n[1], n[2], n[3], fit$dc))
  })

analysis("Manhattan flowers, confusion table",
  data = iris, stated = list(metric = "manhattan"), style = "knitr",
  script = {
    fit <- diana(raw[1:4], metric = "manhattan")
    print(round(fit$dc, 2))
    print(table(Actual = raw$Species, Cluster = cutree(as.hclust(fit), 3)))
  })

analysis("economic years scaled without the year",
  data = longley, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    fit <- diana(scale(subset(raw, select = -Year)))
    print(cutree(as.hclust(fit), k = 3))
    print(fit$dc)
  })

analysis("patient profiles from chosen mixed variables",
  data = infert, stated = list(metric = "gower"), style = "plain",
  script = {
    x <- raw[, c("education", "age", "parity", "induced", "spontaneous")]
    fit <- diana(daisy(x, metric = "gower"))
    cl <- cutree(as.hclust(fit), 3)
    cat(sprintf("The divisive coefficient was %.2f.\n", fit$dc))
    cat(sprintf("Profile %d: n = %d (%.1f%%)\n", 1:3, tabulate(cl),
                100 * tabulate(cl) / length(cl)), sep = "")
  })

analysis("slip: scaled and then standardised again",
  data = trees, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- scale(raw)
    fit <- diana(df, stand = TRUE)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), 3)))
  })

analysis("varimax factor scores as segmentation basis",
  data = mtcars, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fa <- factanal(raw, factors = 3, rotation = "varimax", scores = "regression")
    fit <- diana(fa$scores)
    cat(sprintf("Divisive coefficient = %.3f\n", fit$dc))
    print(table(Segment = cutree(as.hclust(fit), 4)))
  })

analysis("two scaled columns, banner only",
  data = cars, stated = list(), style = "plain",
  script = {
    fit <- diana(scale(raw))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
  })

analysis("earthquake records without the identifiers",
  data = attenu, stated = list(scaling = "stand"), style = "knitr",
  script = {
    fit <- diana(raw[, c("mag", "dist", "accel")], stand = TRUE)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("one species, sexes recovered from morphometrics",
  data = penguins, stated = list(), style = "plain",
  script = {
    g <- subset(raw, species == "Gentoo" & !is.na(sex))
    fit <- diana(scale(g[, 3:6]))
    cat(sprintf("Divisive coefficient: %.2f\n", fit$dc))
    print(table(Cluster = cutree(as.hclust(fit), 2), Sex = g$sex))
  })

analysis("slip: row number column from a spreadsheet kept",
  data = data.frame(No = 1:21, stackloss), stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean")
    cat("> hasil$dc\n")
    print(fit$dc)
    cat("> cutree(hasil, 3)\n")
    print(cutree(fit, 3))
  })

analysis("most variable election swings, Spearman distance",
  data = votes.repub, stated = list(metric = "spearman"), style = "plain",
  script = {
    v <- as.matrix(raw[, 16:31])
    v <- v[complete.cases(v), ]
    swing <- t(apply(v, 1, diff))
    swing <- swing[, order(apply(swing, 2, mad), decreasing = TRUE)[1:10]]
    fit <- diana(as.dist(sqrt(1 - cor(t(swing), method = "spearman"))))
    cat(sprintf("DC = %.2f\n", fit$dc))
    print(table(cutree(as.hclust(fit), 4)))
  })

analysis("scaled provinces, maximum distance",
  data = swiss, stated = list(metric = "maximum"), style = "knitr",
  script = {
    d <- dist(scale(raw), method = "maximum")
    fit <- diana(d)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 3)))
  })

analysis("tree growth, numeric columns, default settings",
  data = as.data.frame(Orange), stated = list(), style = "knitr",
  script = {
    fit <- diana(raw[, -1])
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("unscaled arrests, states of the first cluster",
  data = USArrests, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    g <- cutree(as.hclust(fit), k = 3)
    cat("> table(g)\n")
    print(table(g))
    cat("> rownames(USArrests)[g == 1]\n")
    print(rownames(raw)[g == 1])
  })

analysis("daisy with the help page's variable types",
  data = plantTraits, stated = list(), style = "knitr",
  script = {
    dai <- daisy(raw, type = list(ordratio = 4:11, symm = 12:13, asymm = 14:31))
    fit <- diana(dai)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 6)))
  })
