% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{profile_intervals}
\alias{profile_intervals}
\encoding{UTF-8}
\title{Profile likelihood intervals}
\description{Profile likelihood intervals, on the server at \code{WILKS_URL}.}
\usage{
profile_intervals(model, data = NULL, ..., subset = NULL, integration = "auto",
    parameters = NULL, derived = NULL, level = 0.95, inference = "auto", ranges = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{parameters}{Coefficients, or parameters with all their coefficients. Unless given, all.}
  \item{derived}{Functions of the coefficients, each with a name.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{ranges}{By name, the two values between which a curve is followed and plotted.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{name}, \code{level},
    \code{inference}, \code{loglik}, \code{cutoff}, \code{cutoff_delta}, \code{restarted}, \code{intervals},
    \code{curves}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
