% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{diagnose}
\alias{diagnose}
\encoding{UTF-8}
\title{Check how well a model fits}
\description{Check how well a model fits, on the server at \code{WILKS_URL}.}
\usage{
diagnose(model, data = NULL, ..., subset = NULL, integration = "auto",
    replicates = NULL, seed = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{replicates}{How many datasets to simulate and refit. Unless given, 999, or 199 for large data.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{name}, \code{n}, \code{passed}, \code{checks},
    \code{replicates}, \code{failed}, \code{seed}, \code{residuals}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
