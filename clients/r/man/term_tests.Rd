% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{term_tests}
\alias{term_tests}
\encoding{UTF-8}
\title{Test each term of a model}
\description{Test each term of a model, on the server at \code{WILKS_URL}.}
\usage{
term_tests(model, data = NULL, ..., subset = NULL, integration = "auto",
    test_method = "auto", replicates = 999, seed = NULL, inference = "auto",
    causal = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{test_method}{\code{auto} uses F, the chi-square or a boundary mixture where one applies, and otherwise the
    bootstrap. One of \code{"auto"}, \code{"bootstrap"}.}
  \item{replicates}{How many datasets to simulate.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}. Says which terms a causal
    diagram allows to be read as effects. It needs no exposure.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{name},
    \code{distribution}, \code{n}, \code{inference}, \code{reml}, \code{c_hat}, \code{terms}, \code{seed},
    \code{causal}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
