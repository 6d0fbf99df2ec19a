% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{marginal_means}
\alias{marginal_means}
\encoding{UTF-8}
\title{Marginal means, slopes and their contrasts}
\description{Marginal means, slopes and their contrasts, on the server at \code{WILKS_URL}.}
\usage{
marginal_means(model, data = NULL, ..., subset = NULL, integration = "auto", of = NULL,
    by = NULL, at = NULL, parameter = NULL, slope = NULL, contrasts = NULL,
    control = NULL, level = 0.95, inference = "auto")
}
\arguments{
  \item{model}{A formula, its text, a \code{model()}, or an earlier result.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{integration}{For random effects. \code{auto} takes the most accurate integral, and \code{laplace} glmmTMB's.
    One of \code{"auto"}, \code{"laplace"}.}
  \item{of}{The column, or columns, whose levels get a mean each.}
  \item{by}{Columns within whose levels the means are given and compared.}
  \item{at}{The values or levels to use, by column. Unless given, every level, or a number's mean.}
  \item{parameter}{A parameter, a named quantity or a category, to take in place of the response's mean.}
  \item{slope}{A numeric column. Slopes along it, on the link's scale, then take the place of the means.}
  \item{contrasts}{Unless given, \code{control} if one is named, and otherwise \code{pairwise}. One of
    \code{"pairwise"}, \code{"control"}, \code{"none"}.}
  \item{control}{The level that each other is compared with. Unless given, the first.}
  \item{level}{The confidence level of intervals.}
  \item{inference}{\code{auto} gives t and F to normal and quasi models. \code{asymptotic} gives them z and
    chi-square. One of \code{"auto"}, \code{"asymptotic"}.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{warnings}, \code{integration}, \code{name}, \code{n},
    \code{quantity}, \code{link}, \code{of}, \code{by}, \code{slope}, \code{averaged_over}, \code{held},
    \code{typical_group}, \code{reml}, \code{level}, \code{inference}, \code{adjustment}, \code{ratios_of},
    \code{means}, \code{contrasts}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
