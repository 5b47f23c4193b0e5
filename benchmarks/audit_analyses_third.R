# Forty short analyses with cluster::diana in the manner of public posts, notes, theses and papers,
# slips included. Test material for audit_publish.R, written blind to the program that it tests.

analysis("arrests tutorial, coefficient only",
  data = USArrests, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- na.omit(raw)
    df <- scale(df)
    fit <- diana(df)
    print(fit$dc)
    pltree(fit, cex = 0.6, hang = -1, main = "Dendrogram of diana")
  })

analysis("arrests homework, linkages compared and four groups",
  data = USArrests, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    df <- scale(raw)
    m <- c(average = "average", single = "single", complete = "complete", ward = "ward")
    print(sapply(m, function(x) agnes(df, method = x)$ac))
    fit <- diana(df)
    print(fit$dc)
    sub_grp <- cutree(as.hclust(fit), k = 4)
    print(table(sub_grp))
  })

analysis("arrests with the built-in standardisation, described as z-scores",
  data = USArrests, stated = list(metric = "euclidean", scaling = "zscore"), style = "plain",
  script = {
    fit <- diana(x = raw, stand = TRUE, metric = "euclidean")
    print(fit)
  })

analysis("arrests with the k-means labels left in the table",
  data = USArrests, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    set.seed(123)
    km <- kmeans(scale(raw), centers = 4, nstart = 25)
    raw$cluster <- km$cluster
    fit <- diana(scale(raw))
    print(fit$dc)
    print(head(cutree(as.hclust(fit), k = 4), 10))
  })

analysis("flowers against their species",
  data = iris, stated = list(), style = "knitr",
  script = {
    fit <- diana(raw[, -5])
    clusters <- cutree(as.hclust(fit), k = 3)
    print(table(clusters, raw$Species))
    print(fit$dc)
  })

analysis("flowers with the species column passed in",
  data = iris, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean", stand = FALSE)
    cat("Divisive coefficient:", fit$dc, "\n")
    print(table(cutree(fit, 3)))
  })

analysis("a random forty flowers for a legible tree",
  data = iris, stated = list(), style = "plain",
  script = {
    set.seed(2835)
    idx <- sample(1:nrow(raw), 40)
    irisSample <- raw[idx, ]
    irisSample$Species <- NULL
    fit <- diana(irisSample)
    print(fit)
  })

analysis("cars scaled, memberships listed",
  data = mtcars, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    d <- dist(scale(raw), method = "euclidean")
    fit <- diana(d)
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("cars on the continuous variables, group profiles",
  data = mtcars, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    cars <- raw[, c("mpg", "disp", "hp", "drat", "wt", "qsec")]
    fit <- diana(scale(cars))
    print(round(fit$dc, 3))
    grp <- cutree(fit, k = 4)
    print(table(grp))
    print(aggregate(cars, by = list(cluster = grp), mean))
  })

analysis("republican votes from the help page",
  data = votes.repub, stated = list(metric = "manhattan", scaling = "stand"), style = "plain",
  script = {
    fit <- diana(raw, metric = "manhattan", stand = TRUE)
    print(fit)
    dv2 <- cutree(as.hclust(fit), k = 2)
    print(table(dv2))
    print(rownames(raw)[dv2 == 1])
  })

analysis("agriculture in lecture notes, full summary",
  data = agriculture, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(daisy(raw), diss = TRUE)
    print(summary(fit))
  })

analysis("animal traits, merges and heights",
  data = animals, stated = list(), style = "knitr",
  script = {
    fit <- diana(raw)
    print(fit$merge)
    print(fit$height)
    print(fit$dc)
  })

analysis("garden flowers with mixed variables",
  data = flower, stated = list(metric = "gower"), style = "knitr",
  script = {
    gower.dist <- daisy(raw, metric = "gower")
    fit <- diana(as.matrix(gower.dist), diss = TRUE, keep.diss = TRUE)
    print(fit)
  })

analysis("Ruspini points, silhouette of four groups",
  data = ruspini, stated = list(metric = "euclidean"), style = "knitr",
  script = {
    fit <- diana(raw)
    print(fit$dc)
    print(summary(silhouette(cutree(as.hclust(fit), k = 4), dist(raw))))
  })

analysis("Swiss provinces, scaled copy made but not used",
  data = swiss, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    swiss_scaled <- scale(raw)
    print(head(swiss_scaled, 3))
    fit <- diana(raw, metric = "euclidean")
    print(fit$dc)
    print(table(cutree(fit, k = 3)))
  })

analysis("state indicators, members of each group",
  data = data.frame(State = state.name, state.x77, row.names = NULL),
  stated = list(metric = "euclidean", scaling = "zscore"), style = "plain",
  script = {
    x <- raw[, -1]
    rownames(x) <- raw$State
    fit <- diana(scale(x), metric = "euclidean")
    cat("DC =", round(fit$dc, 4), "\n")
    groups <- cutree(as.hclust(fit), k = 5)
    for (i in 1:5) {
      cat("Cluster", i, ":", paste(raw$State[groups == i], collapse = ", "), "\n")
    }
  })

analysis("road distances between European cities",
  data = as.matrix(eurodist), stated = list(), style = "plain",
  script = {
    fit <- diana(as.dist(raw), diss = TRUE)
    print(fit)
  })

analysis("dune meadows on Bray-Curtis",
  data = local({ data(dune, package = "vegan", envir = environment()); dune }),
  stated = list(metric = "bray"), style = "knitr",
  script = {
    d <- vegan::vegdist(raw, method = "bray")
    fit <- diana(d)
    print(fit$dc)
    print(cor(d, cophenetic(as.hclust(fit))))
    print(cutree(as.hclust(fit), k = 4))
  })

analysis("mite cores after a Hellinger transformation",
  data = local({ data(mite, package = "vegan", envir = environment()); mite }),
  stated = list(metric = "euclidean"), style = "plain",
  script = {
    spe.hel <- vegan::decostand(raw, "hellinger")
    fit <- diana(dist(spe.hel))
    cat("Divisive coefficient =", round(fit$dc, 2), "\n")
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("lichen pastures without rare species or the odd site",
  data = local({ data(varespec, package = "vegan", envir = environment()); varespec }),
  stated = list(metric = "bray"), style = "plain",
  script = {
    spe <- raw[rownames(raw) != "21", ]
    spe <- spe[, colSums(spe > 0) >= 8 & apply(spe, 2, max) > 1]
    d <- vegan::vegdist(vegan::wisconsin(sqrt(spe)))
    fit <- diana(d)
    print(round(fit$dc, 3))
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("air quality on complete days",
  data = airquality, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    air <- na.omit(raw)
    air <- scale(air[, 1:4])
    print(dim(air))
    fit <- diana(air)
    print(fit$dc)
    print(table(cutree(fit, k = 3)))
  })

analysis("penguins by their body measurements",
  data = penguins, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    peng <- na.omit(raw)
    x <- scale(peng[, c("bill_len", "bill_dep", "flipper_len", "body_mass")])
    fit <- diana(x)
    print(fit$dc)
    print(table(Cluster = cutree(as.hclust(fit), k = 3), Species = peng$species))
  })

analysis("geyser eruptions in two groups",
  data = faithful, stated = list(), style = "plain",
  script = {
    fit <- diana(raw)
    print(paste("Divisive coefficient:", round(fit$dc, 4)))
    print(table(cutree(fit, k = 2)))
  })

analysis("savings by country after min-max normalisation",
  data = LifeCycleSavings, stated = list(metric = "euclidean", scaling = "minmax"),
  style = "knitr",
  script = {
    normalize <- function(x) (x - min(x)) / (max(x) - min(x))
    norm <- as.data.frame(lapply(raw, normalize))
    fit <- diana(norm, metric = "euclidean")
    print(fit$dc)
    raw$cluster <- cutree(as.hclust(fit), k = 3)
    print(table(raw$cluster))
    print(head(raw))
  })

analysis("judges, a distance matrix taken for data",
  data = USJudgeRatings, stated = list(metric = "euclidean", scaling = "zscore"),
  style = "knitr",
  script = {
    d <- as.matrix(dist(scale(raw)))
    fit <- diana(d)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 3)))
  })

analysis("survey departments, Manhattan asked for too late",
  data = attitude, stated = list(metric = "manhattan"), style = "plain",
  script = {
    d <- dist(raw)
    fit <- diana(d, metric = "manhattan")
    print(fit$order)
    print(round(fit$height, 2))
    print(fit$dc)
  })

analysis("cherry trees with the row number read back in",
  data = data.frame(No = seq_len(nrow(trees)), trees), stated = list(metric = "euclidean"),
  style = "plain",
  script = {
    fit <- diana(raw, metric = "euclidean", stand = FALSE)
    print(fit$dc)
    print(data.frame(No = raw$No, Cluster = cutree(fit, k = 3)))
  })

analysis("plutonium batches, banner caption",
  data = pluton, stated = list(scaling = "stand"), style = "plain",
  script = {
    fit <- diana(raw, stand = TRUE)
    plot(fit, which.plots = 1)
    cat("Divisive Coefficient = ", round(fit$dc, 2), "\n")
  })

analysis("Kola soils, log ratios and a robust outlier screen",
  data = chorSub, stated = list(metric = "euclidean"), style = "plain",
  script = {
    l <- log(pmax(raw - rep(apply(raw, 2, min), each = nrow(raw)), 0) + 10)
    clr <- l - rowMeans(l)
    z <- scale(clr, center = apply(clr, 2, median), scale = apply(clr, 2, mad))
    z <- z[apply(abs(z), 1, max) < 4, ]
    fit <- diana(z)
    cat("n =", nrow(z), " DC =", round(fit$dc, 3), "\n")
    print(table(cutree(as.hclust(fit), k = 4)))
  })

analysis("plant traits with declared variable types",
  data = plantTraits, stated = list(metric = "gower"), style = "knitr",
  script = {
    dai.b <- daisy(raw, type = list(ordratio = 4:11, symm = 12:13, asymm = 14:31))
    fit <- diana(dai.b)
    print(fit$dc)
    print(table(cutree(as.hclust(fit), k = 6)))
  })

analysis("economic years, agglomerative against divisive",
  data = longley, stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    x <- scale(raw[, names(raw) != "Year"])
    ag <- agnes(x, method = "ward")
    fit <- diana(x)
    print(data.frame(Method = c("AGNES", "DIANA"), Coefficient = c(ag$ac, fit$dc)))
    print(table(agnes = cutree(ag, k = 3), diana = cutree(fit, k = 3)))
  })

analysis("rock samples, choosing the number of groups",
  data = rock, stated = list(metric = "manhattan", scaling = "zscore"), style = "plain",
  script = {
    d <- dist(scale(raw), method = "manhattan")
    fit <- diana(d, diss = TRUE)
    print(fit$dc)
    for (k in 2:6) {
      s <- silhouette(cutree(as.hclust(fit), k), d)
      cat("k =", k, " average silhouette =", round(mean(s[, 3]), 4), "\n")
    }
  })

analysis("the first hundred earthquakes",
  data = quakes[1:300, ], stated = list(scaling = "zscore"), style = "knitr",
  script = {
    q <- head(raw, 100)
    fit <- diana(scale(q))
    print(fit$dc)
    print(table(cutree(fit, k = 4)))
  })

analysis("stack loss runs, scaled and then standardised again",
  data = stackloss, stated = list(scaling = "zscore"), style = "knitr",
  script = {
    df <- scale(raw)
    fit <- diana(df, stand = TRUE)
    print(fit)
  })

analysis("death rates, population groups as the objects",
  data = VADeaths, stated = list(metric = "euclidean"), style = "plain",
  script = {
    fit <- diana(t(raw))
    print(fit)
  })

analysis("psychological tests by correlation distance",
  data = Harman74.cor$cov, stated = list(), style = "knitr",
  script = {
    fit <- diana(as.dist(1 - raw))
    print(fit$dc)
    print(fit$order.lab)
  })

analysis("chick growth curves from the long table",
  data = as.data.frame(ChickWeight[ChickWeight$Diet %in% 1:2, ]),
  stated = list(metric = "euclidean", scaling = "zscore"), style = "knitr",
  script = {
    chicks <- split(raw, as.character(raw$Chick))
    chicks <- chicks[sapply(chicks, nrow) >= 10]
    features <- t(sapply(chicks, function(d) coef(lm(log(weight) ~ Time + I(Time^2), d))))
    fit <- diana(scale(features))
    print(fit$dc)
    print(cutree(as.hclust(fit), k = 3))
  })

analysis("road casualties, components of deseasonalised rates",
  data = as.data.frame(Seatbelts), stated = list(metric = "euclidean", scaling = "zscore"),
  style = "plain",
  script = {
    rates <- log(raw[, c("DriversKilled", "drivers", "front", "rear")] / raw$kms)
    month <- factor(rep(1:12, length.out = nrow(raw)))
    adjusted <- sapply(rates, function(y) resid(lm(y ~ month)))
    pc <- prcomp(cbind(adjusted, petrol = raw$PetrolPrice), scale. = TRUE)
    fit <- diana(pc$x[, 1:2])
    cat("Divisive coefficient:", round(fit$dc, 3), "\n")
    print(table(cluster = cutree(fit, k = 3), law = raw$law))
  })

analysis("mite habitats, sizes only",
  data = local({ data(mite.env, package = "vegan", envir = environment()); mite.env }),
  stated = list(metric = "gower"), style = "knitr",
  script = {
    fit <- diana(daisy(raw, metric = "gower"))
    clust <- cutree(as.hclust(fit), k = 4)
    print(table(clust))
  })

analysis("heights and weights as a first classroom example",
  data = women, stated = list(metric = "manhattan"), style = "plain",
  script = {
    fit <- diana(raw, metric = "manhattan")
    print(fit$merge)
    print(sort(fit$height, decreasing = TRUE))
    print(cutree(as.hclust(fit), h = 30))
  })
