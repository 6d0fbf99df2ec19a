% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{all_subsets}
\alias{all_subsets}
\encoding{UTF-8}
\title{Rank every subset of a model's terms}
\description{Rank every subset of a model's terms, on the server at \code{WILKS_URL}.}
\usage{
all_subsets(model, data = NULL, ..., subset = NULL, integration = "auto",
    criterion = "aic", c_hat = NULL, inference = "auto", keep = NULL, max_terms = NULL,
    top = 25, causal = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{criterion}{One of \code{"aic"}, \code{"aicc"}, \code{"bic"}, \code{"qaic"}, \code{"qaicc"}.}
  \item{c_hat}{The dispersion for QAIC, in place of the whole model's.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{keep}{Terms that stay in every subset.}
  \item{max_terms}{The most terms that a subset may have.}
  \item{top}{How many rows of the table to give.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{best}, \code{criterion},
    \code{inference}, \code{n}, \code{c_hat}, \code{count}, \code{within_2}, \code{table}, \code{importance},
    \code{averaged}, \code{conditional}, \code{causal}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
