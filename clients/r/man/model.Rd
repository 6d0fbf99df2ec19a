\name{model}
\alias{model}
\alias{print.wilks_model}
\title{A model of several lines}
\description{Joins a likelihood or a GLM formula with its submodels, named quantities, bounds and priors.}
\usage{model(...)}
\arguments{
  \item{...}{Without a name, a line: a formula, a definition by \code{<-}, a bound, \code{start()}, or text. With a name,
    one of \code{name}, \code{family}, \code{link}, \code{frequencies}, \code{precisions}, \code{right_censored},
    \code{left_censored} and \code{reml}. A family is its name, or one of R's, such as \code{binomial(link = "probit")}.}
}
\value{A model, which any analysis takes.}
\examples{
model(
  cones ~ dnbinom(mu = mu, size = k),
  mu <- a * dbh^b,
  log(a) ~ wave,
  "0 < b < 5"
)
}
