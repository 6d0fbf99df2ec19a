\name{wilks_result}
\alias{wilks_result}
\alias{print.wilks_result}
\alias{summary.wilks_result}
\alias{print.wilks_summary}
\alias{as.data.frame.wilks_result}
\alias{coef.wilks_result}
\alias{vcov.wilks_result}
\alias{confint.wilks_result}
\alias{logLik.wilks_result}
\alias{nobs.wilks_result}
\alias{AIC.wilks_comparisons}
\alias{BIC.wilks_comparisons}
\alias{predict.wilks_result}
\alias{plot.wilks_result}
\alias{draws}
\alias{save_report}
\title{What a result can do}
\description{
  A result is a list of figures and tables. \code{print} shows its tables, and \code{summary} adds how to read them.
  \code{coef}, \code{vcov}, \code{confint}, \code{logLik} and \code{predict} are those of its model, or of a comparison's
  best. \code{AIC} and \code{BIC} of a comparison give one for each model.
}
\usage{
\method{as.data.frame}{wilks_result}(x, row.names = NULL, optional = FALSE, table = NULL, ...)
\method{coef}{wilks_result}(object, s = c("lambda.1se", "lambda.min"), ...)
\method{confint}{wilks_result}(object, parm, level = NULL, method = c("profile", "wald"), ...)
\method{predict}{wilks_result}(object, newdata = NULL, interval = c("none", "confidence", "prediction"),
  level = 0.95, se.fit = FALSE, type = "response", ...)
\method{plot}{wilks_result}(x, which = NULL, file = NULL, ...)
draws(result)
save_report(result, file)
}
\arguments{
  \item{x, object, result}{The result of an analysis. \code{draws} takes that of \code{\link{posterior}}.}
  \item{table}{The name of one of its tables, or \code{"summary"}. Unless given, the main one.}
  \item{row.names, optional}{Not used.}
  \item{s}{For a penalised path, which lambda to take.}
  \item{parm}{Names or positions of coefficients. Unless given, all.}
  \item{level}{Of the intervals. For \code{confint}, that of the result unless given.}
  \item{method}{A result that has intervals of its own, such as a bootstrap or a posterior, gives those for
    \code{"profile"}. A limit that does not exist is infinite.}
  \item{newdata}{Unless given, every row of the data, whatever the subset. A row with a missing predictor gets \code{NA}.}
  \item{interval, se.fit}{As for \code{\link[stats]{predict.lm}}.}
  \item{type}{Predictions are always on the response's scale. Categories get a matrix of probabilities.}
  \item{which}{The name of a plot. Unless given, the first.}
  \item{file}{For a plot, a \file{.png} or \file{.svg} file to write in place of drawing it. For a report, a \file{.html},
    \file{.md}, \file{.txt}, \file{.csv} or \file{.json} file.}
  \item{...}{For \code{predict}, further arguments of \code{\link{predictions}}, such as \code{of} and \code{group}.}
}
\details{
  \code{coef} of a posterior gives its means, and of all subsets their full averages. Penalised fits and posteriors have no
  \code{predict}.
}
