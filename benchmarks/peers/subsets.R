suppressMessages(library(MuMIn))
source("timing.R")
creepers <- read.csv(arguments[1])
report(function() {
  whole <- glm(creepers ~ ., poisson, creepers, na.action = na.fail)
  suppressMessages(dredge(whole, rank = AIC))$AIC[1]
}, 5)
