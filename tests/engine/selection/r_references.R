# Records what glmnet and MuMIn give on simulated data: Rscript r_references.R > r_references.json
suppressMessages({ library(glmnet); library(MuMIn) })
set.seed(1)
n <- 60
d <- data.frame(a = rnorm(n), b = rnorm(n, 50, 9), c = runif(n), f = sample(c("p", "q", "r"), n, TRUE))
d <- transform(d, e = a + rnorm(n, sd = 0.4), o = runif(n), w = sample(3, n, TRUE), fold = rep(1:5, 12))
d[c("a", "b", "c", "e", "o")] <- round(d[c("a", "b", "c", "e", "o")], 2)
eta <- with(d, 0.8 * a - 0.04 * (b - 50) + 0.6 * (f == "r"))
d <- transform(d, y = round(5 + 3 * eta + rnorm(n, sd = 2), 2), count = rpois(n, exp(eta + o)), yes = rbinom(n, 1, plogis(eta)))
d$wins <- rbinom(n, 6, plogis(eta))
d$losses <- 6 - d$wins + d$w

net <- function(response, family, alpha, terms = "a + b + c + e + f", weighted = FALSE, offset = FALSE, free = NULL,
                standardise = TRUE, rows = 1:n) {
  part <- d[rows, ]
  x <- model.matrix(as.formula(paste("~", terms)), part)
  intercept <- colnames(x)[1] == "(Intercept)"
  if (intercept) x <- x[, -1]
  y <- eval(str2lang(response), part)
  arguments <- list(x, if (is.matrix(y)) y[, 2:1] else y, family = family, alpha = alpha, intercept = intercept,
                    standardize = standardise, penalty.factor = 1 - colnames(x) %in% free,
                    weights = if (weighted) part$w, offset = if (offset) part$o,
                    control = list(thresh = 1e-20, maxit = 1e8, epsnr = 1e-14))
  lambda <- do.call(glmnet, arguments)$lambda
  cv <- suppressWarnings(do.call(cv.glmnet, c(arguments, list(lambda = lambda, foldid = part$fold))))
  at <- unique(round(seq(2, length(lambda), length.out = 4)))
  model <- list(formula = paste(response, "~", terms, if (offset) "+ offset(o)"), family = family)
  if (weighted) model$frequencies <- "w"
  list(request = list(model = model, alpha = alpha, unpenalised = I(as.character(free)), standardise = standardise),
       rows = length(rows), count = length(lambda), at = at - 1, lambda = lambda[at], cv_mean = cv$cvm[at],
       cv_se = cv$cvsd[at], explained = cv$glmnet.fit$dev.ratio[at], chosen = c(cv$lambda.min, cv$lambda.1se),
       path = unname(as.matrix(coef(cv$glmnet.fit))[if (intercept) TRUE else -1, at]))
}
nets <- list(
  net("y", "gaussian", 1), net("y", "gaussian", 0), net("y", "gaussian", 0.3, weighted = TRUE, offset = TRUE),
  net("y", "gaussian", 0.5, free = "b"), net("y", "gaussian", 0.5, standardise = FALSE),
  net("y", "gaussian", 0.5, "0 + a + b + c"), net("y", "gaussian", 0.5, "(a + b + c + e + o + w)^3", rows = 1:14),
  net("yes", "binomial", 1), net("yes", "binomial", 0.2, weighted = TRUE, offset = TRUE, free = "a"),
  net("cbind(losses, wins)", "binomial", 1), net("yes", "binomial", 0, "(a + b + c + e + o + w)^3", rows = 1:25),
  net("count", "poisson", 1, offset = TRUE), net("count", "poisson", 0.5, weighted = TRUE, free = "c")
)

dredged <- function(formula, family, criterion) {
  whole <- do.call(glm, list(as.formula(formula), family, d, na.action = "na.fail", epsilon = 1e-14))
  table <- suppressMessages(dredge(whole, rank = criterion, fixed = grep("offset", strsplit(formula, " ")[[1]], value = TRUE)))
  average <- summary(model.avg(table))
  list(request = list(model = list(formula = formula, family = family), criterion = criterion),
       scores = table[[ncol(table) - 2]], importance = I(unname(sort(sw(table)[!grepl("offset", names(sw(table)))], TRUE))),
       names = rownames(average$coefmat.full), averaged = unname(average$coefmat.full[, 1:3]),
       conditional = unname(average$coefmat.subset[, 1:3]))
}
subsets <- list(
  dredged("count ~ a * f + b + offset(o)", "poisson", "AICc"), dredged("yes ~ a * b * c", "binomial", "BIC"),
  dredged("y ~ a + b + f", "gaussian", "AIC")
)
cat(jsonlite::toJSON(list(data = as.list(d), nets = nets, subsets = subsets), auto_unbox = TRUE, digits = I(10)))
