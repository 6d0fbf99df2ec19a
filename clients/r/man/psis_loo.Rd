% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{psis_loo}
\alias{psis_loo}
\encoding{UTF-8}
\title{PSIS-LOO and WAIC of a log-likelihood matrix}
\description{PSIS-LOO and WAIC of a log-likelihood matrix, on the server at \code{WILKS_URL}.}
\usage{
psis_loo(data, ..., subset = NULL, r_eff = 1)
}
\arguments{
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{r_eff}{The draws' relative efficiency: one number, or one for each observation.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{elpd_loo}, \code{se_elpd_loo}, \code{p_loo}, \code{se_p_loo},
    \code{looic}, \code{waic}, \code{se_waic}, \code{p_waic}, \code{pareto_k}, \code{k_threshold},
    \code{unreliable_rows}, \code{warnings}, \code{n}, \code{draws}, \code{pointwise}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
