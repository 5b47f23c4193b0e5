# How the running R rounds, found by trying: whether its compiled code fuses a product and a sum,
# and how many significant bits its long double has.
r_arithmetic <- function() {
  sides <- cbind(seq(0.1, 6.4, by = 0.1), seq(0.3, 44.4, by = 0.7))
  compiled <- as.vector(cluster::daisy(rbind(0, sides)))[seq_len(nrow(sides))]
  kept <- vapply(1:200, function(bit) sum(c(1, 2^-bit, -1)) > 0, NA)
  list(fused = any(compiled != sqrt(sides[, 1]^2 + sides[, 2]^2)), bits = sum(kept) + 1)
}
