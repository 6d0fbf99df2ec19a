% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{cross_validate}
\alias{cross_validate}
\encoding{UTF-8}
\title{Score models on held-out rows}
\description{Score models on held-out rows, on the server at \code{WILKS_URL}.}
\usage{
cross_validate(models, data = NULL, ..., subset = NULL, integration = "auto",
    folds = 10, stratify = NULL, groups = NULL, seed = NULL, validation = NULL,
    causal = NULL)
}
\arguments{
  \item{models}{A list of formulas, texts, \code{model()}s or earlier results. Its names are the models' names.}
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
  \item{validation}{Rows to score, in place of folds. The models are fitted to all of \code{data}.}
  \item{causal}{A list of \code{dag}, \code{exposure}, \code{outcome} and \code{effect}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{best}, \code{subset},
    \code{n}, \code{table}, \code{rows}, \code{folds}, \code{seed}, \code{causal}, \code{new_groups},
    \code{question}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
