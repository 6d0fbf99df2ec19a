% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{compare_posteriors}
\alias{compare_posteriors}
\encoding{UTF-8}
\title{Rank models by LOO, WAIC, DIC and Bayes factors}
\description{Rank models by LOO, WAIC, DIC and Bayes factors, on the server at \code{WILKS_URL}.}
\usage{
compare_posteriors(models, data = NULL, ..., subset = NULL, integration = "auto",
    level = 0.95, draws = 1000, seed = NULL, refit = TRUE, max_refits = 10,
    groups = NULL, bayes_factors = FALSE, causal = NULL)
}
\arguments{
  \item{models}{A list of formulas, texts, \code{model()}s or earlier results. Its names are the models' names.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{level}{The confidence level of intervals.}
  \item{draws}{From each of four chains.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{refit}{Repairs the rows whose Pareto k is too high.}
  \item{max_refits}{For each model.}
  \item{groups}{A column whose groups are each left out whole, in the place of single rows.}
  \item{bayes_factors}{Whether to give each model's marginal likelihood too. Every parameter then needs a proper
    prior.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{best}, \code{subset}, \code{n}, \code{level},
    \code{seed}, \code{table}, \code{rows}, \code{groups}, \code{causal}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
