% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{regularize}
\alias{regularize}
\encoding{UTF-8}
\title{Ridge and lasso paths}
\description{Ridge and lasso paths, on the server at \code{WILKS_URL}.}
\usage{
regularize(model, data = NULL, ..., subset = NULL, integration = "auto", folds = 10,
    stratify = NULL, groups = NULL, seed = NULL, alpha = 1, lambdas = NULL,
    unpenalised = NULL, standardise = TRUE, causal = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{folds}{How many to draw; a fold for each row; the column that holds those; or \code{loo}, to leave out one at
    a time.}
  \item{stratify}{Spreads each class of this column, or of the response if true, evenly. A binary response is, unless
    false.}
  \item{groups}{A column whose rows stay together in one fold.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{alpha}{1 is the lasso and 0 is ridge. Several are compared on the same folds.}
  \item{lambdas}{Unless given, glmnet's sequence.}
  \item{unpenalised}{Terms that are not shrunk.}
  \item{standardise}{Whether each column is penalised as if its SD were 1. The estimates are on its own scale either
    way.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{n}, \code{alpha}, \code{price_alpha},
    \code{lambda_min}, \code{lambda_1se}, \code{path}, \code{coefficients}, \code{entry_order}, \code{alphas},
    \code{folds}, \code{seed}, \code{left_out}, \code{causal}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
