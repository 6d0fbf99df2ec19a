% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{compare}
\alias{compare}
\encoding{UTF-8}
\title{Rank models and test nested ones}
\description{Rank models and test nested ones, on the server at \code{WILKS_URL}.}
\usage{
compare(models, data = NULL, ..., subset = NULL, integration = "auto",
    criterion = "aic", tests = NULL, test_method = "auto", replicates = 999,
    seed = NULL, c_hat = NULL, level = 0.95, inference = "auto", causal = NULL)
}
\arguments{
  \item{models}{A list of formulas, texts, \code{model()}s or earlier results. Its names are the models' names.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{criterion}{One of \code{"aic"}, \code{"aicc"}, \code{"bic"}, \code{"qaic"}, \code{"qaicc"}.}
  \item{tests}{Pairs of model names, in either order. Unless given, every nested pair.}
  \item{test_method}{\code{auto} uses F, the chi-square or a boundary mixture where one applies, and otherwise the
    bootstrap. One of \code{"auto"}, \code{"bootstrap"}.}
  \item{replicates}{How many datasets to simulate.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{c_hat}{The dispersion for QAIC, in place of the estimate.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}. Ranks only the models that a
    causal diagram allows to estimate an effect.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{best}, \code{subset},
    \code{criterion}, \code{inference}, \code{level}, \code{n}, \code{c_hat}, \code{se_inflation}, \code{table},
    \code{tests}, \code{seed}, \code{causal}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
