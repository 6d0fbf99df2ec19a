suppressMessages(library(glmnet))
source("timing.R")
data <- read.csv(arguments[1])
x <- if ("g" %in% names(data)) Matrix::sparse.model.matrix(~ x + g, data)[, -1] else as.matrix(data[-(1:2)])
report(function() {
  fit <- cv.glmnet(x, data$y, family = arguments[2], foldid = data$fold)
  list(deviance = min(fit$cvm), lambda = fit$lambda.min)
}, 5)
