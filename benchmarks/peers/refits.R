suppressMessages(library(MASS))
source("timing.R")
data <- read.csv(arguments[1])
report(function() {
  fit <- glm.nb(y ~ ., data)
  for (y in simulate(fit, 999)) glm.nb(y ~ ., cbind(y, data[-1]))
  mean(fitted(fit))
}, 1, warm_up = FALSE)
