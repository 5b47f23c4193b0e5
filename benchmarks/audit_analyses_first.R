# Forty short analyses with cluster::diana, in the manner of blogs, homework and papers (set 1).
# Each gives the raw table, what the text states, and a script printing what the reader sees.

analysis("tutorial: drop missing rows, scale, coefficient",
  data = USArrests, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- na.omit(raw)
    df <- scale(df)
    fit <- diana(df)
    print(fit$dc)
  })

analysis("four measurements, cross-table with species",
  data = iris, stated = list(), style = "knitr",
  script = {
    fit <- diana(raw[, -5])
    clusters <- cutree(as.hclust(fit), k = 3)
    print(table(clusters, raw$Species))
  })

analysis("lecture notes print the whole object",
  data = agriculture, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean")
    cat("> fit\n")
    print(fit)
  })

analysis("scaled cars, coefficient and sizes of four groups",
  data = mtcars, stated = list(), style = "knitr",
  script = {
    cars_sc <- as.data.frame(scale(raw))
    fit <- diana(cars_sc)
    print(fit$dc)
    sub_grp <- cutree(as.hclust(fit), k = 4)
    print(table(sub_grp))
  })

analysis("banner after the help page's settings",
  data = votes.repub, stated = list(metric = "manhattan", scaling = "stand"), style = "plain",
  script = {
    fit <- diana(raw, metric = "manhattan", stand = TRUE)
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    cat("> table(dv2)\n")
    dv2 <- cutree(as.hclust(fit), k = 2)
    print(table(dv2))
  })

analysis("complete penguins, scaled body measurements",
  data = penguins, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    peng <- na.omit(raw)
    x <- scale(peng[, c("bill_len", "bill_dep", "flipper_len", "body_mass")])
    fit <- diana(x)
    print(fit$dc)
    print(table(cluster = cutree(fit, k = 3), species = peng$species))
  })

analysis("Gower distance on mixed plant characters",
  data = flower, stated = list(metric = "gower"), style = "knitr",
  script = {
    gower.dist <- daisy(raw, metric = "gower")
    fit <- diana(as.matrix(gower.dist), diss = TRUE, keep.diss = TRUE)
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("provinces with stand = TRUE, memberships",
  data = swiss, stated = list(), style = "knitr",
  script = {
    fit <- diana(x = raw, stand = TRUE, metric = "euclidean")
    print(cutree(fit, k = 3))
  })

analysis("plain points, four groups",
  data = ruspini, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("> fit$dc\n")
    print(fit$dc)
    cat("> table(cutree(fit, 4))\n")
    print(table(cutree(fit, 4)))
  })

analysis("log population and area, then scale",
  data = state.x77, stated = list(metric = "euclidean", scaling = "zscore"), style = "plain",
  script = {
    st <- as.data.frame(raw)
    st$Population <- log(st$Population)
    st$Area <- log(st$Area)
    fit <- diana(dist(scale(st)))
    n <- table(cutree(as.hclust(fit), 4))
    cat(sprintf("The divisive coefficient was %.3f.\n", fit$dc))
    cat(sprintf("The four clusters held %d, %d, %d and %d states.\n", n[1], n[2], n[3], n[4]))
  })

analysis("weather columns of the complete days",
  data = airquality, stated = list(), style = "knitr",
  script = {
    air <- na.omit(raw)[, 1:4]
    fit <- diana(scale(air))
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 3)))
  })

analysis("slip: the species column goes in too",
  data = iris, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean", stand = FALSE)
    cat("> fit$dc\n")
    print(fit$dc)
    cat("> table(cutree(fit, 3), iris$Species)\n")
    print(table(cutree(fit, 3), raw$Species))
  })

analysis("survey items clustered on one minus correlation",
  data = attitude, stated = list(), style = "plain",
  script = {
    fit <- diana(as.dist(1 - cor(raw)))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    print(cutree(as.hclust(fit), k = 2))
  })

analysis("min-max normalisation, country segments",
  data = LifeCycleSavings, stated = list(metric = "euclidean"), style = "knitr",
  script = {
    normalize <- function(x) (x - min(x)) / (max(x) - min(x))
    dn <- as.data.frame(lapply(raw, normalize))
    fit <- diana(dn)
    print(fit$dc)
    segment <- cutree(as.hclust(fit), k = 3)
    print(table(segment))
  })

analysis("geyser, two groups and their means",
  data = faithful, stated = list(), style = "knitr",
  script = {
    fit <- diana(raw)
    cl <- cutree(as.hclust(fit), k = 2)
    print(table(cl))
    print(aggregate(raw, by = list(cluster = cl), FUN = mean))
  })

analysis("ratings without the contacts column",
  data = USJudgeRatings, stated = list(metric = "manhattan"), style = "knitr",
  script = {
    fit <- diana(raw[, -1], metric = "manhattan")
    cat("Divisive coefficient:", fit$dc, "\n")
  })

analysis("binary traits recoded, Jaccard distance",
  data = animals, stated = list(metric = "binary"), style = "plain",
  script = {
    pa <- raw - 1
    pa[is.na(pa)] <- 0
    fit <- diana(dist(pa, method = "binary"))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    print(cutree(as.hclust(fit), k = 4))
  })

analysis("scaled geochemistry, silhouette in the text",
  data = chorSub, stated = list(metric = "euclidean", scaling = "zscore"), style = "plain",
  script = {
    d <- dist(scale(raw), method = "euclidean")
    fit <- diana(d, diss = TRUE)
    sw <- mean(silhouette(cutree(as.hclust(fit), 3), d)[, 3])
    cat(sprintf("DIANA gave a divisive coefficient of %.2f; with three clusters\n", fit$dc))
    cat(sprintf("the average silhouette width was %.3f.\n", sw))
  })

analysis("slip: k-means labels still in the table",
  data = USArrests, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- raw
    z <- scale(df)
    df$cluster <- kmeans(z, centers = z[1:4, ])$cluster
    fit <- diana(scale(df))
    print(fit$dc)
    print(table(cutree(as.hclust(fit), 4)))
  })

analysis("homework: untouched table, coefficient only",
  data = trees, stated = list(), style = "knitr",
  script = {
    fit <- diana(raw)
    print(fit$dc)
  })

analysis("three chosen car variables",
  data = mtcars, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    x <- scale(raw[, c("mpg", "hp", "wt")])
    fit <- diana(x, metric = "euclidean")
    print(paste("Divisive coefficient:", round(fit$dc, 4)))
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("isotope batches as they are",
  data = pluton, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    cat("> cutree(as.hclust(dv), k = 3)\n")
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("uptake curves reshaped to one row per plant",
  data = as.data.frame(CO2), stated = list(metric = "euclidean"), style = "plain",
  script = {
    wide <- tapply(raw$uptake, list(as.character(raw$Plant), raw$conc), mean)
    wide <- wide / apply(wide, 1, max)
    fit <- diana(wide)
    cat(sprintf("Response curves fell into two types (DC = %.2f).\n", fit$dc))
    print(cutree(as.hclust(fit), 2))
  })

analysis("first two principal components",
  data = state.x77, stated = list(), style = "knitr",
  script = {
    pca <- prcomp(raw, scale. = TRUE)
    fit <- diana(pca$x[, 1:2])
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 3)))
  })

analysis("years standardised, year column left in",
  data = longley, stated = list(scaling = "stand"), style = "plain",
  script = {
    fit <- diana(raw, stand = TRUE)
    cat("> summary(fit$height)\n")
    print(summary(fit$height))
    cat("> fit$dc\n")
    print(fit$dc)
  })

analysis("trait syndromes from Gower dissimilarities",
  data = plantTraits, stated = list(metric = "gower"), style = "plain",
  script = {
    fit <- diana(daisy(raw, metric = "gower"))
    n <- table(cutree(as.hclust(fit), k = 5))
    cat(sprintf("Five functional groups were retained (divisive coefficient %.2f),\n", fit$dc))
    cat("with", paste(n, collapse = ", "), "species respectively.\n")
  })

analysis("slip: distance matrix taken for a data table",
  data = swiss, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    dm <- as.matrix(dist(scale(raw)))
    fit <- diana(dm)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("rock samples scaled, cophenetic correlation",
  data = rock, stated = list(), style = "knitr",
  script = {
    d <- dist(scale(raw))
    fit <- diana(d)
    cat("DC:", round(fit$dc, 4), "\n")
    cat("Cophenetic correlation:", round(cor(d, cophenetic(as.hclust(fit))), 4), "\n")
  })

analysis("petal measurements only",
  data = iris, stated = list(), style = "plain",
  script = {
    fit <- diana(raw[, 3:4])
    cat("> table(pred, iris$Species)\n")
    pred <- cutree(as.hclust(fit), 3)
    print(table(pred, raw$Species))
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
  })

analysis("first fifteen states for a legible tree",
  data = USArrests, stated = list(), style = "plain",
  script = {
    fit <- diana(raw[1:15, ])
    cat("> fit$order.lab\n")
    print(fit$order.lab)
    cat("> fit$dc\n")
    print(fit$dc)
  })

analysis("stopping distances, tree cut at a height",
  data = cars, stated = list(metric = "euclidean", scaling = "none"), style = "knitr",
  script = {
    fit <- diana(dist(raw))
    groups <- cutree(as.hclust(fit), h = 40)
    print(table(groups))
    print(round(fit$dc, 3))
  })

analysis("residuals on income, Mahalanobis distance",
  data = LifeCycleSavings, stated = list(metric = "mahalanobis"), style = "plain",
  script = {
    r <- resid(lm(cbind(sr, pop15, pop75, ddpi) ~ log(dpi), data = raw))
    fit <- diana(dist(r %*% solve(chol(cov(r)))))
    cat(sprintf("Net of income, the divisive coefficient is %.3f.\n", fit$dc))
    print(table(Group = cutree(as.hclust(fit), 4)))
  })

analysis("plant operation days, Manhattan on z-scores",
  data = stackloss, stated = list(metric = "manhattan"), style = "knitr",
  script = {
    fit <- diana(scale(raw), metric = "manhattan")
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("mean imputation before scaling",
  data = airquality, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- raw
    df$Ozone[is.na(df$Ozone)] <- mean(df$Ozone, na.rm = TRUE)
    df$Solar.R[is.na(df$Solar.R)] <- mean(df$Solar.R, na.rm = TRUE)
    fit <- diana(scale(df))
    print(fit$dc)
  })

analysis("mixed data through daisy, table against dose",
  data = ToothGrowth, stated = list(), style = "knitr",
  script = {
    fit <- diana(daisy(raw))
    print(fit$dc)
    print(table(cluster = cutree(as.hclust(fit), 4), dose = raw$dose))
  })

analysis("unscaled cars, dendrogram subtitle and cylinders",
  data = mtcars, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
    print(table(cutree(as.hclust(fit), 3), raw$cyl))
  })

analysis("Hellinger-transformed count table",
  data = unclass(crimtab), stated = list(metric = "euclidean"), style = "plain",
  script = {
    m <- raw[rowSums(raw) > 0, colSums(raw) > 0]
    fit <- diana(dist(sqrt(m / rowSums(m))))
    cat(sprintf("The divisive coefficient of the classification was %.3f.\n", fit$dc))
    print(table(cutree(as.hclust(fit), 4)))
  })

analysis("departments unscaled, members listed",
  data = attitude, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean")
    cl <- cutree(as.hclust(fit), k = 3)
    for (i in 1:3) cat("Cluster ", i, ": ", paste(which(cl == i), collapse = ", "), "\n", sep = "")
  })

analysis("own weighted blend of body and isotope distances",
  data = penguins_raw, stated = list(), style = "plain",
  script = {
    p <- raw[complete.cases(raw[, 10:16]) & raw$`Clutch Completion` == "Yes", ]
    body <- dist(scale(p[, 10:13]))
    iso <- dist(scale(p[, 15:16]))
    fit <- diana(0.7 * body / max(body) + 0.3 * iso / max(iso))
    cat(sprintf("Divisive coefficient: %.3f\n", fit$dc))
    print(table(cutree(as.hclust(fit), 3), sub(" .*", "", p$Species)))
  })

analysis("agnes and diana compared on scaled ratings",
  data = USJudgeRatings, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    z <- scale(raw)
    ag <- agnes(z, method = "ward")
    fit <- diana(z)
    print(c(agnes = ag$ac, diana = fit$dc))
    print(table(agnes = cutree(as.hclust(ag), 3), diana = cutree(as.hclust(fit), 3)))
  })
