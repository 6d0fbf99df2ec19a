suppressMessages(library(bbmle))
source("timing.R")
trees <- read.csv(arguments[1])
report(function() {
  AIC(mle2(cones ~ dnbinom(mu = a * dbh^b, size = k), start = list(a = 1, b = 1, k = 1), data = trees))
}, 3)
