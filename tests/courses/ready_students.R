# Does a ready assignment as its prompts ask, for each CSV file named, and prints the answers.
suppressMessages({library(bbmle); library(glmnet)})

intervals <- function(d) {
  fit <- mle2(Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial)), list(a = 0.5, h = 0.0125), data = d,
              control = list(parscale = c(a = 0.5, h = 0.0125)))
  limits <- confint(fit, quietly = TRUE)
  list(model = "Killed ~ dbinom(Initial, 1 / (1 / rate + handling * Initial))", nll = round(-c(logLik(fit)), 2),
       attack = coef(fit)[["a"]], wald = confint(fit, method = "quad")["a", ], profile = limits["a", ],
       max_kill = 1 / limits["h", 2])
}

comparison <- function(d) {
  start <- list(a = 0.3, b = 2.3, k = 1.5)
  fits <- list(poisson = mle2(cones ~ dpois(a * dbh^b), start[1:2], data = d),
               linear = mle2(cones ~ dnbinom(mu = a * dbh, size = k), list(a = 5, k = 1), data = d),
               power = mle2(cones ~ dnbinom(mu = a * dbh^b, size = k), start, data = d),
               by_wave = mle2(cones ~ dnbinom(mu = a * dbh^b, size = k), start, data = d,
                              parameters = list(a ~ wave, b ~ wave)))
  aic <- sapply(fits, AIC)
  test <- anova(fits$power, fits$by_wave)
  list(k = length(coef(fits$by_wave)), aic = as.list(round(aic, 2)), best = names(which.min(aic)),
       weight = 1 / sum(exp((min(aic) - aic) / 2)), deviance = test[2, "Chisq"], p_value = test[2, "Pr(>Chisq)"])
}

regularisation <- function(d) {
  x <- as.matrix(d[names(d) != "creepers"])
  shrunk <- function(...) glmnet(x, d$creepers, family = "poisson", ...)$beta
  lasso <- shrunk(lambda = 0.5)[, 1]
  path <- shrunk(nlambda = 2000, lambda.min.ratio = 0.3)
  cv <- cv.glmnet(x, d$creepers, family = "poisson", foldid = rep(1:5, 10), lambda = c(1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02))
  list(plain = coef(glm(creepers ~ ., poisson, d))[["big_trees"]], ridge = shrunk(alpha = 0, lambda = 2)["big_trees", 1],
       kept = I(names(lasso)[lasso != 0]), first = names(which.max(Matrix::rowSums(path != 0))),
       lambda_min = cv$lambda.min, lambda_1se = cv$lambda.1se)
}

work <- list(intervals, comparison, regularisation)[[as.integer(commandArgs(TRUE)[1])]]
answers <- lapply(commandArgs(TRUE)[-1], function(file) suppressWarnings(work(read.csv(file))))
cat(jsonlite::toJSON(answers, auto_unbox = TRUE, digits = I(6), na = "string"))
