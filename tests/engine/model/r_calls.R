# Fits each call in a file, one to a line, to a CSV, and prints what R found.
suppressMessages({library(MASS); library(lme4); library(glmmTMB); library(pscl); library(survival); library(splines)})
files <- commandArgs(TRUE)
d <- read.csv(files[1])
found <- lapply(readLines(files[2]), function(text) {
  fit <- suppressWarnings(suppressMessages(eval(parse(text = text))))
  plain <- startsWith(text, "lm(")
  list(loglik = as.numeric(logLik(fit)), coefficients = if (plain) as.list(coef(fit)),
       predicted = if (plain) as.numeric(suppressWarnings(predict(fit, data.frame(x = c(-0.3, 0.9), visit = c(0.2, 1.3), w = 1, eggs = 2), type = "response"))))
})
cat(jsonlite::toJSON(found, auto_unbox = TRUE, digits = NA))
