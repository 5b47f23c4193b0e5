# Repeats an audit by pydiana 0.1.0, with R and its cluster package (and vegan, for its distances):
#
#     Rscript audit.R
#
# It reruns the stated and the named recipe, prints the verdict, and stops with an error if that
# is not the audit's. It does not repeat the search, nor weigh its chances. It holds the data.
#
# Data: "users.csv"
# SHA-256: 4dcfad5aaaaf0b1a47eb26c2c8cb02db5b17c62fa05935dce8ae56b207355fa8
#
# Claim: "printed.json"
# SHA-256: 3ee9f4237b8cff191146490af5bfe67b6a7b06f6becdc82f5c8fcf693fa54e74

library(cluster)

# ---- The data ----
# R misreads the last bit of some decimals, so numbers are fractions or hexadecimal.

x <- data.frame(
  # "a"
  v1 = as.double(c(
    0x1.03de5a5969be5p+5, 0x1.d4f058dc553ccp+4, 0x1.09e854a42d760p+5, 0x1.2cebd36304297p+5,
    0x1.cd4489f469382p+4, 0x1.cd44e007f9770p+4, 0x1.2f2b23a4a1221p+5, 0x1.0eb28818ad0dfp+5,
    0x1.ba712a21a7f9dp+4, 0x1.05b3d099c4b8ep+5, 0x1.baed34a58e9dbp+4, 0x1.babddaca23542p+4,
    0x1.f35b6327835bep+4, 0x1.46f0054558f34p+4, 0x1.5601aecb558bap+4, 0x1.b30459f56ce90p+4,
    0x1.8ef937f9cf68ap+4, 0x1.f923c90e1c27ap+4, 0x1.975baabc24761p+4, 0x1.6f04052b9b9d2p+4,
    0x1.b1ffd05dc3668p+3, 0x1.ce2d3eb7a1ed7p+3, 0x1.75cab630956aep+3, 0x1.6d2a06a85e3c4p+3,
    0x1.1700513af0408p+4, 0x1.31197a3b8b6a0p+4, 0x1.d916477d0fd28p+3, 0x1.202b69892b814p+4,
    0x1.015bc891de7b3p+4, 0x1.a2118972fcdffp+3, 0x1.0158d4467baf3p+4, 0x1.39d364b131206p+4,
    0x1.dc8f8a0d210b4p+3, 0x1.3b1a575bad859p+4, 0x1.c90249e48f0f2p+2, 0x1.177389b8a6052p+4,
    0x1.e85b44ccbc615p+3, 0x1.c34b98692e9b6p+3, 0x1.e8cf1ce35a73dp+3, 0x1.213181a07752bp+3,
    0x1.a54088eb520f4p+2, 0x1.9732623e43902p+1, 0x1.f38ec3943e21ap+2, 0x1.192049eb71be6p+1,
    0x1.8b1e221ca61d3p+2, 0x1.2c306ccb0c5b4p+3, 0x1.826c361e104ccp+1, 0x1.ef071cab8e9a6p+1,
    0x1.4cc1603d06ce7p+2, 0x1.ff1c38333d1c8p+1, 0x1.e60f7158ef84cp+0, 0x1.48c6abeb4111fp+2,
    0x1.700cdd2320854p+1, 0x1.7c9ead409b0a6p+2, 0x1.94a09d06d0e38p+1, 0x1.033220131fb72p+3,
    0x1.b77cb654ee790p+1, 0x1.16c6b0304c587p+2, 0x1.a8215509aaf6cp+2, 0x1.44e6137f1a4efp+1
  )),
  # "b"
  v2 = as.double(c(
    0x1.9dcd307e7c350p+2, 0x1.318ce18f4cb39p+2, 0x1.445261d1ac4d7p+2, 0x1.c9a1d9f796c4fp+1,
    0x1.1d28d55c6a0bbp+2, 0x1.47195b0fcc419p+2, 0x1.ecac3e1188576p+1, 0x1.580b6fb37dddep+2,
    0x1.198f22bd85886p+2, 0x1.2d54e3bd0c2d6p+2, 0x1.197da38cac04bp+2, 0x1.b68bb9cc63d96p+2,
    0x1.3f22dc894a7bep+2, 0x1.f89ceda3c19ddp+1, 0x1.74a4936a3e5c7p+2, 0x1.e3bb6530ec2f2p+1,
    0x1.4d5e056977b4ep+2, 0x1.852987857e79ep+1, 0x1.d5fdffe27d280p+1, 0x1.4c995fde7a1d2p+2,
    0x1.e3e1caa4f1934p+0, 0x1.16daeeafe889dp+1, 0x1.5e95d0e7478cep+1, 0x1.bda9524d030f4p+0,
    0x1.988348184636dp+0, 0x1.bfc66cd9a2258p+0, 0x1.3a95f2c38e0d2p+1, 0x1.150a421820c58p+1,
    0x1.bc30d1510c943p+0, 0x1.20d95fa5d4b80p+1, 0x1.063684c0e80adp+1, 0x1.3dfe478ef178ap+1,
    0x1.a6231fccdede2p+0, 0x1.d60f2ab21cdadp+0, 0x1.cdcf6668e6b5dp+0, 0x1.44ab8acc485f8p+0,
    0x1.12f3a2766b302p+1, 0x1.10b5212c1d811p+1, 0x1.0053c7644320fp+1, 0x1.e1f90c7f0bb18p+0,
    0x1.174ab9c81c29ep-1, 0x1.85d9f68856abbp-1, 0x1.6d932a7de7ed8p-3, 0x1.12e810d9a6f79p-1,
    0x1.1a9cabe8d6061p-1, 0x1.500f047a3826ap-1, 0x1.02ac289803020p-2, 0x1.e32416b1a032ap-3,
    0x1.3572628de627ep-1, 0x1.1e69466794752p-1, 0x1.19a685100c049p-1, 0x1.2379ee93d1a3ep-1,
    0x1.74bb1eb047732p-2, 0x1.17c8642d78feep-1, 0x1.1e02b81345304p-1, 0x1.6db3699161634p-2,
    0x1.bf0e28cad4b26p-1, 0x1.30853ee7a23b0p-1, 0x1.0c05631fec612p-2, 0x1.433b28aedc79cp-1
  )),
  # "c"
  v3 = as.double(c(
    0x1.0c762fa508bb4p+10, 0x1.fc91839574220p+9, 0x1.ee37b3b551326p+9, 0x1.e4f1df6908f6ap+9,
    0x1.aa12eb2457c0fp+9, 0x1.d001fe7f787c6p+9, 0x1.dcf7d2e014e76p+9, 0x1.146d950e311fcp+10,
    0x1.02972834a419ap+10, 0x1.9bd91604d71d7p+9, 0x1.021a232ceab67p+10, 0x1.e0bef2622f241p+9,
    0x1.d22765fd49268p+9, 0x1.094aba6e7fc12p+10, 0x1.13c6659e1ecb1p+10, 0x1.11483158df79fp+10,
    0x1.ca0a0405186ebp+9, 0x1.e48a14e306075p+9, 0x1.0248160189f9ep+10, 0x1.12637d22e3114p+10,
    0x1.ca76824e0dd26p+7, 0x1.16f7bd68075efp+8, 0x1.1add41127ea75p+8, 0x1.03e2d9d81e72bp+8,
    0x1.23ef8afae21edp+8, 0x1.4033d9d8fcf60p+8, 0x1.8a4f2df609c69p+8, 0x1.34ba9893bbff7p+8,
    0x1.38e0a51ecd509p+8, 0x1.2847179f8b2d5p+8, 0x1.981f74f6a271cp+7, 0x1.2aac9f553ac51p+8,
    0x1.2f02f25a18657p+8, 0x1.a7297fc112b68p+8, 0x1.2261c79731e75p+8, 0x1.3b13ce54d3edep+8,
    0x1.2a43b079187c2p+8, 0x1.e321d79cd710bp+7, 0x1.652421cc713c0p+8, 0x1.5198be295896fp+8,
    0x1.e81a13dbf428cp+4, 0x1.06f77e2094b75p+6, 0x1.24b00996da28ap+6, 0x1.0cb0da2c6bd4bp+5,
    0x1.1511f170c41d5p+6, 0x1.d20b81bb80c5ap+5, 0x1.09c3cac589ab4p+6, 0x1.5fbe51fe2e7aep+6,
    0x1.68bce71bd67fbp+5, 0x1.1766f77a2b894p+5, 0x1.01ad7d2ca6202p+5, 0x1.0d7869257547cp+5,
    0x1.83a9e9fac01ddp+5, 0x1.c69595bb40873p+5, 0x1.bc454150e43ebp+5, 0x1.0a2cb68340b32p+6,
    0x1.92148eb7c0473p+5, 0x1.3c4860be10fa3p+6, 0x1.65a7a7f6dccf0p+5, 0x1.a19d108527330p+6
  ))
)
n <- 60  # the rows that are clustered
row_names <- seq_len(n)

# ---- The claim ----

k <- 3
claim <- list()
claim$silhouette <- c(printed = 0.7823, leeway = 5.0001e-05)

# ---- The platform ----

# How the running R rounds, found by trying: whether its compiled code fuses a product and a sum,
# and how many significant bits its long double has.
r_arithmetic <- function() {
  sides <- cbind(seq(0.1, 6.4, by = 0.1), seq(0.3, 44.4, by = 0.7))
  compiled <- as.vector(cluster::daisy(rbind(0, sides)))[seq_len(nrow(sides))]
  kept <- vapply(1:200, function(bit) sum(c(1, 2^-bit, -1)) > 0, NA)
  list(fused = any(compiled != sqrt(sides[, 1]^2 + sides[, 2]^2)), bits = sum(kept) + 1)
}
same_platform <- r_arithmetic()$fused == FALSE
if (!same_platform) cat("This R rounds otherwise than R on x86-64, so ties may fall otherwise.\n")

# ---- The recipes ----

# Stated: DIANA with Euclidean distance and z-scores with n (StandardScaler)
recipe_1 <- function(x, rows) {
  x <- x[rows, , drop = FALSE]
  x <- data.matrix(x)
  x <- scale(x, scale = sqrt(colMeans(scale(x, scale = FALSE)^2, na.rm = TRUE)))
  fit <- diana(x, metric = "euclidean", stand = FALSE, keep.diss = TRUE)
  d <- fit$diss
  list(tree = as.hclust(fit), d = d, dc = fit$dc)
}

# Nearest: DIANA with Bray-Curtis dissimilarity and no scaling
recipe_2 <- function(x, rows) {
  x <- x[rows, , drop = FALSE]
  x <- data.matrix(x)
  d <- vegan::vegdist(x, method = "bray", na.rm = TRUE)
  fit <- diana(d, diss = TRUE)
  list(tree = as.hclust(fit), d = d, dc = fit$dc)
}

# ---- The check ----

gives_claim <- function(title, recipe, rows = seq_len(n)) {
  cat(title, "\n", sep = "")
  found <- recipe(x, rows)
  labels <- unname(cutree(found$tree, k))
  sizes <- sort(tabulate(labels))
  agrees <- c(k = length(sizes) == 3)
  found$silhouette <- if (k > 1 && k < n) summary(silhouette(labels, found$d))$avg.width else NA
  cat("  silhouette = ", found$silhouette, "\n", sep = "")
  agrees["silhouette"] <- isTRUE(abs(found$silhouette - claim$silhouette[["printed"]]) <= claim$silhouette[["leeway"]])
  cat("  dc = ", found$dc, "; sizes at k = ", k, ": ", toString(tabulate(labels), 200), "\n", sep = "")
  cat(sprintf("  %s: %s\n", names(agrees), ifelse(agrees, "as claimed", "NOT as claimed")), sep = "")
  all(agrees)
}

verdict <- if (gives_claim("DIANA with Euclidean distance and z-scores with n (StandardScaler)", recipe_1)) {
  "reproduced"
} else if (gives_claim("DIANA with Bray-Curtis dissimilarity and no scaling", recipe_2)) {
  "a match that the audit did not find"
} else {
  "not_reproduced"
}
cat("verdict: ", verdict, "\n", sep = "")
if (verdict != "not_reproduced") stop("The audit's verdict was not_reproduced, but this R does not confirm it.")
