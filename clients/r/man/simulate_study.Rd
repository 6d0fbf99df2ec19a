% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{simulate_study}
\alias{simulate_study}
\encoding{UTF-8}
\title{Repeat a study from a known truth}
\description{Repeat a study from a known truth, on the server at \code{WILKS_URL}.}
\usage{
simulate_study(truth, data = NULL, ..., subset = NULL, integration = "auto",
    models = NULL, select = NULL, at = NULL, n = NULL, extend = NULL, replicates = NULL,
    test_level = 0.05, inference = "auto", save = 0, seed = NULL)
}
\arguments{
  \item{truth}{Its \code{fixed} parameters are as given. Any others are estimated from the response in \code{data}.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{models}{A list of formulas, texts, \code{model()}s or earlier results. Its names are the models' names.
    Candidates to refit each time.}
  \item{select}{A GLM whose terms AIC, AICc, BIC and the lasso choose among each time.}
  \item{at}{Where to judge predictions. Unless given, a grid over the predictors.}
  \item{n}{The size of each study, made by cycling through the rows of \code{data}, or from a random few of them.}
  \item{extend}{Grouping columns that get new groups each time that \code{n} cycles through the rows. Others keep
    theirs.}
  \item{replicates}{Unless given, 1,000, or 200 with \code{select}.}
  \item{test_level}{A test rejects when its p-value is below this.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{save}{How many of the simulated datasets to store.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{n}, \code{replicates}, \code{seed},
    \code{inference}, \code{truth}, \code{true_terms}, \code{along}, \code{models}, \code{tests}, \code{selection},
    \code{datasets}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
