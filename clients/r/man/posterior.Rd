% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{posterior}
\alias{posterior}
\encoding{UTF-8}
\title{Sample one model's posterior}
\description{Sample one model's posterior, on the server at \code{WILKS_URL}.}
\usage{
posterior(model, data = NULL, ..., subset = NULL, integration = "auto", level = 0.95,
    draws = 1000, seed = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{level}{The confidence level of intervals.}
  \item{draws}{From each of four chains.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{name}, \code{n}, \code{level}, \code{seed},
    \code{coefficients}, \code{sampling}, \code{prior_checks}, \code{posterior_checks}, \code{prior_curves},
    \code{random_effects}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
