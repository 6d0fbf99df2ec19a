\name{wilks-package}
\alias{wilks-package}
\alias{wilks}
\alias{example_data}
\docType{package}
\title{Fit and compare models by likelihood}
\description{
  Each function sends a model and a data frame to a Wilks server, and gives back its result. The server is the one at the
  environment variable \code{WILKS_URL}, or else at \samp{http://127.0.0.1:8000}. If it needs a key, put that in
  \code{WILKS_KEY}, as in your \file{.Renviron}. \code{example_data} fetches one of the server's example datasets.
}
\usage{example_data(name)}
\arguments{\item{name}{Such as \code{"fir"}, \code{"reedfrog"} or \code{"salamanders"}.}}
\section{Data}{
  A frame is uploaded once. Factors keep the order of their levels, and text takes the order that \code{factor} gives it.
  Ordered factors get treatment contrasts like any other. In a written-out likelihood, any name that is not a column is a
  parameter, even if R has a variable of that name.
}
\section{Conditions}{
  An error has the classes \code{wilks_error} and \code{wilks_} followed by its \code{code}, and holds a \code{hint}. A
  warning has \code{wilks_warning}, and its own class in the same way.
}
\section{Long jobs}{
  In an interactive session they show a bar, which \code{options(wilks.progress =)} turns on or off. An interrupt cancels
  the job on the server.
}
\seealso{\code{\link{fit}}, \code{\link{compare}}, \code{\link{model}}, \link{wilks_result} and \code{\link{submit}}.}
\examples{
if (nzchar(Sys.getenv("WILKS_URL"))) {
  fir <- example_data("fir")
  m <- fit(cones ~ dnbinom(mu = a * dbh^b, size = k), fir)
  confint(m)
  predict(m, data.frame(dbh = c(5, 10)), interval = "confidence")
  compare(list(power = m, waves = model(cones ~ dnbinom(mu = a * dbh^b, size = k), b ~ wave)))
  marginal_means(cones ~ log(dbh) + wave, fir, family = "negbin", of = "wave")
}
}
