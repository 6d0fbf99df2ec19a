% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{model_probabilities}
\alias{model_probabilities}
\encoding{UTF-8}
\title{Spike-and-slab probabilities of terms}
\description{Spike-and-slab probabilities of terms, on the server at \code{WILKS_URL}.}
\usage{
model_probabilities(model, data = NULL, ..., subset = NULL, integration = "auto",
    prior_inclusion = 0.5, keep = NULL, method = "auto", steps = 1500, top = 25,
    seed = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{prior_inclusion}{Each term's chance of being in the model, beforehand.}
  \item{keep}{Terms that stay in every subset.}
  \item{method}{One of \code{"auto"}, \code{"enumerate"}, \code{"sample"}.}
  \item{steps}{For each of the sampler's 16 chains.}
  \item{top}{How many rows of the table to give.}
  \item{seed}{Repeats a random result. Drawn afresh unless given.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{n}, \code{method}, \code{count},
    \code{acceptance}, \code{seed}, \code{inclusion}, \code{table}, \code{priors}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
