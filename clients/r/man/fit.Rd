% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{fit}
\alias{fit}
\encoding{UTF-8}
\title{Fit one model by maximum likelihood}
\description{Fit one model by maximum likelihood, on the server at \code{WILKS_URL}.}
\usage{
fit(model, data = NULL, ..., subset = NULL, integration = "auto", level = 0.95,
    inference = "auto", penalty = NULL, matrices = NULL)
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{penalty}{A list of \code{price} or \code{budget}, and of \code{alpha} and \code{on}.}
  \item{matrices}{Whether to give \code{vcov} and \code{correlation}. Unless given, they come with up to 200
    coefficients.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{name},
    \code{distribution}, \code{converged}, \code{status}, \code{loglik}, \code{k}, \code{n}, \code{aic}, \code{aicc},
    \code{bic}, \code{level}, \code{inference}, \code{coefficients}, \code{vcov}, \code{correlation}, \code{c_hat},
    \code{deviance_explained}, \code{r2_marginal}, \code{r2_conditional}, \code{reference_levels},
    \code{success_level}, \code{other_optima}, \code{penalty}, \code{nodes}, \code{reml}, \code{groups},
    \code{random_effects}, \code{r_laplace_loglik}, \code{r_lm_sigma}, \code{r_glm_aic}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
