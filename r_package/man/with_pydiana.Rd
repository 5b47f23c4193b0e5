\name{with_pydiana}
\alias{with_pydiana}
\title{Redirect Every Call of diana to pydiana}
\description{
  Evaluates an expression with \code{\link{diana}} in the place of
  \code{cluster::\link[cluster]{diana}}, and puts the original back afterwards, even after an error.
}
\usage{
with_pydiana(expr)
}
\arguments{
  \item{expr}{Any code. It is evaluated where it was written, so its assignments last.}
}
\details{
  This covers \code{diana()} with \pkg{cluster} attached, \code{cluster::diana()}, and calls inside
  packages that import it, whether they were loaded before or by \code{expr}. Forked workers inherit
  the change.

  It does not reach a copy of the function that was stored earlier under another name, as in
  \code{f <- cluster::diana}, nor other R processes, such as the workers of a socket cluster.
}
\value{The value of \code{expr}.}
\examples{
\dontshow{Sys.unsetenv("_R_SHLIB_BUILD_OBJECTS_SYMBOL_TABLES_")} % tests/testthat.R says why
\donttest{
tree <- with_pydiana(cluster::diana(USArrests, stand = TRUE))
}
}
\keyword{cluster}
