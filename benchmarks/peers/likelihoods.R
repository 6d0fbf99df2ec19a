# Times one call. The arguments are its package, a file and the call.
source("timing.R")
suppressMessages(library(arguments[1], character.only = TRUE))
d <- read.csv(arguments[2], na.strings = c("", "NA", "nan"), stringsAsFactors = TRUE)
first <- seq(1, nrow(d), 4)
by_site <- function(values) matrix(values, ncol = 4, byrow = TRUE)
# Making unmarked's frame is not timed.
frame <- NULL
sites <- function(make, y) {
  if (is.null(frame)) frame <<- make(by_site(y), d[first, c("s1", "s2")], list(visit = by_site(d$visit)))
  frame
}
call <- parse(text = arguments[3])
report(function() as.numeric(logLik(eval(call))), 3)
