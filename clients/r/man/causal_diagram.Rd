% Written by clients/generate_r.py. Edit that, or the schemas, and run it again.
\name{causal_diagram}
\alias{causal_diagram}
\encoding{UTF-8}
\title{What a causal diagram says to adjust for}
\description{What a causal diagram says to adjust for, on the server at \code{WILKS_URL}.}
\usage{
causal_diagram(dag, data = NULL, ..., subset = NULL, exposure = NULL, outcome = NULL,
    effect = "total", adjust = NULL, rivals = NULL, level = 0.95)
}
\arguments{
  \item{dag}{In dagitty's syntax; the braces are optional.}
  \item{data}{A data frame, or a dataset's id. Unless given, that of any result which stands for a model.}
  \item{subset}{A condition on rows, such as \code{dbh > 5}.}
  \item{exposure}{Unless given, what the diagram marks \code{[exposure]}.}
  \item{outcome}{Unless given, what the diagram marks \code{[outcome]}.}
  \item{effect}{One of \code{"total"}, \code{"direct"}.}
  \item{adjust}{A set to judge. Unless given, what the diagram marks \code{[adjusted]}.}
  \item{rivals}{Other diagrams to hold against the same data.}
  \item{level}{The confidence level of intervals.}
  \item{...}{\code{family}, \code{link}, \code{frequencies} and the other fields of a \code{model()}, for every
    model.}
}
\value{A list of class \code{wilks_result}, with \code{adjustment_sets}, \code{adjustment_sets_complete},
    \code{independencies}, \code{independencies_complete}, \code{tested}, \code{rejected}, \code{consistent},
    \code{warnings}, \code{exposure}, \code{outcome}, \code{effect}, \code{advice}, \code{variables}, \code{proposed},
    \code{open_paths}, \code{open_paths_complete}, \code{rivals}, \code{nodes}, \code{edges}.}
\seealso{\link{wilks-package} for an example, and \link{wilks_result} for what a result can do.}
