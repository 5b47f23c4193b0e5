\name{diana}
\alias{diana}
\alias{pydiana-package}
\title{Divisive Hierarchical Clustering, Computed by pydiana}
\description{
  Takes the arguments of \code{cluster::\link[cluster]{diana}} and returns the same object, in time
  that grows with the square of the number of rows instead of its cube.
}
\usage{
diana(x, diss = inherits(x, "dist"), metric = "euclidean", stand = FALSE,
      stop.at.k = FALSE, keep.diss = n < 100, keep.data = !diss, trace.lev = 0)
}
\arguments{
  \item{x}{A matrix or data frame with one row for each object, which may have missing values. If
    \code{diss} is true, a \code{dist} or \code{daisy} object, a square matrix, or a vector of
    \eqn{n(n - 1)/2} dissimilarities.}
  \item{diss}{Whether \code{x} holds dissimilarities.}
  \item{metric}{\code{"euclidean"} or \code{"manhattan"}. As in \pkg{cluster}, any other name means
    Euclidean, and dissimilarities ignore it.}
  \item{stand}{Whether to centre each column and divide it by its mean absolute deviation.
    Dissimilarities ignore it.}
  \item{stop.at.k}{Checked, and then without effect, as in \pkg{cluster}.}
  \item{keep.diss, keep.data}{Whether the result holds the dissimilarities and the data.}
  \item{trace.lev}{Above 0, shows a progress bar.}
}
\details{
  Python starts on the first call, which takes about a second; the very first call after installing
  pydiana also compiles its kernels. \pkg{reticulate} chooses the Python: set the environment
  variable \env{RETICULATE_PYTHON} to name one. The option \code{pydiana.threads} limits the number
  of threads, which has no effect on the result.

  Negative dissimilarities, other than rounding errors, and distances that overflow are refused,
  although \pkg{cluster} returns a tree for them.
}
\value{
  An object of class \code{c("diana", "twins")}; see \code{\link[cluster]{diana.object}}. Apart from
  its \code{call}, it is \code{\link{identical}} to what \code{cluster::diana} returns in the same R
  session, whose arithmetic pydiana follows.
}
\references{
  Kaufman, L. and Rousseeuw, P. J. (1990) \emph{Finding Groups in Data}, chapter 6. Wiley.
}
\seealso{\code{\link{with_pydiana}}, for calls that other code makes.}
\examples{
\dontshow{Sys.unsetenv("_R_SHLIB_BUILD_OBJECTS_SYMBOL_TABLES_")} % tests/testthat.R says why
\donttest{
tree <- diana(USArrests, metric = "manhattan", stand = TRUE)
table(cutree(as.hclust(tree), k = 4))
plot(tree, which.plots = 2)
}
}
\keyword{cluster}
