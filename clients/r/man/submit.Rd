\name{submit}
\alias{submit}
\alias{assignments}
\alias{assignment}
\alias{assignment_data}
\alias{print.wilks_assignment}
\alias{print.wilks_submission}
\title{Do an assignment}
\description{
  \code{assignments} lists those of the course that \code{WILKS_KEY} belongs to, and \code{assignment} shows one's
  questions. \code{assignment_data} fetches your data for it, with the reference levels that its answers assume.
  \code{submit} hands in answers and gives their marks. That costs one attempt, unless an answer cannot be read.
}
\usage{
assignments()
assignment(id)
assignment_data(assignment, name = "data")
submit(assignment, ...)
}
\arguments{
  \item{id, assignment}{An assignment, its id, or its row of \code{assignments()}.}
  \item{name}{Of the dataset, if there are several.}
  \item{...}{Answers, each named for its question: a number, two limits, text, a formula, a \code{\link{model}}, or any
    table of R's, such as that of \code{confint} or \code{AIC}.}
}
\examples{
\dontrun{
homework <- assignment(assignments()$id[1])
m <- fit(cones ~ dnbinom(mu = a * dbh^b, size = k), assignment_data(homework))
submit(homework, model = m, aic = AIC(m), size = confint(m, "k"))
}
}
