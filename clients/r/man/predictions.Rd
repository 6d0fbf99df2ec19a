% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{predictions}
\alias{predictions}
\encoding{UTF-8}
\title{Predict at new data}
\description{Predict at new data, on the server at \code{WILKS_URL}.}
\usage{
predictions(model, data = NULL, ..., subset = NULL, integration = "auto", at = NULL,
    of = NULL, along = NULL, steps = 50, group = "average", above = NULL,
    criterion = "aic", c_hat = NULL, level = 0.95, inference = "auto")
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result. Or a list of those.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{at}{The new rows. A column that they lack is held at a typical value. Unless given, a grid over the fitted
    data.}
  \item{of}{A parameter or a named quantity, to predict in place of the response.}
  \item{along}{The column that the grid runs along. Unless given, the first numeric predictor.}
  \item{steps}{Values along the grid.}
  \item{group}{For a row that names no fitted group: the mean over groups, or that of a group whose effects are 0. One
    of \code{"average"}, \code{"typical"}.}
  \item{above}{Values of the response. Each row gains the probability of exceeding each: for times, its survival
    curve.}
  \item{criterion}{For the weights of several models. A quasi one also widens errors and intervals by √c-hat. One of
    \code{"aic"}, \code{"aicc"}, \code{"bic"}, \code{"qaic"}, \code{"qaicc"}.}
  \item{c_hat}{The dispersion for QAIC, in place of the estimate.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{response}, \code{of},
    \code{held}, \code{level}, \code{inference}, \code{group}, \code{along}, \code{predictions}, \code{models}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
