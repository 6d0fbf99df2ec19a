# The six-parameter fir model, from the three-parameter one's estimates, and its profile intervals.
suppressMessages(library(bbmle))
source("timing.R")
fir <- read.csv(arguments[1], stringsAsFactors = TRUE)
curve <- cones ~ dnbinom(mu = a * dbh^b, size = k)
start <- as.list(coef(suppressWarnings(mle2(curve, start = list(a = 1, b = 1, k = 1), data = fir))))
report(function() {
  full <- mle2(curve, start = start, parameters = list(a ~ wave, b ~ wave, k ~ wave), data = fir)
  confint(profile(full))["k.(Intercept)", 2]
}, 3)
