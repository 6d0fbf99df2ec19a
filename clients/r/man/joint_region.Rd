% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{joint_region}
\alias{joint_region}
\encoding{UTF-8}
\title{A joint region, and the likelihood at given points}
\description{A joint region, and the likelihood at given points, on the server at \code{WILKS_URL}.}
\usage{
joint_region(model, data = NULL, ..., subset = NULL, integration = "auto",
    parameters = NULL, level = 0.95, inference = "auto", grid = NULL, ranges = NULL,
    points = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{parameters}{Two coefficients. It can be left out if the model has just two, or if only \code{points} are
    wanted.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{grid}{Values along each side of the grid; 0 for no grid. Unless given, 41, or fewer for large data.}
  \item{ranges}{For either coefficient, the ends of the grid and of its plot.}
  \item{points}{Values of coefficients at which to give the likelihood. Those that a point leaves out are profiled.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{name}, \code{level},
    \code{inference}, \code{loglik}, \code{cutoff}, \code{cutoff_delta}, \code{contours}, \code{restarted},
    \code{extent}, \code{closed}, \code{outline}, \code{ellipse}, \code{grid}, \code{points}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
