source("timing.R")
data <- read.csv(arguments[1])
report(function() AIC(glm(y ~ x + g, poisson, data)), 1, warm_up = FALSE)
