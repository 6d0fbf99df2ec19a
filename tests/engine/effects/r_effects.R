# Writes r_effects.json: a simulated study, and what car, lmerTest, emmeans and MuMIn say of it.
# Run it in this folder. Each model is text that Wilks reads too.
suppressMessages({library(MASS); library(lmerTest); library(emmeans); library(ordinal); library(nnet)})
set.seed(18)
n <- 110
d <- data.frame(
  a = sample(c("a1", "a2", "a3"), n, TRUE, c(5, 3, 2)), b = sample(c("b1", "b2"), n, TRUE, c(3, 2)),
  c = sample(c("c1", "c2", "c3", "c4"), n, TRUE), site = sample(sprintf("s%02d", 1:14), n, TRUE),
  x = round(runif(n, 1, 5), 2), sex = rbinom(n, 1, 0.3), area = sample(1:6, n, TRUE), size = sample(5:15, n, TRUE)
)
number <- as.integer(factor(d$site))
d$region <- c("r1", "r2", "r3")[c(1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3)[number]]
eta <- with(d, 0.5 * (a == "a2") + 0.3 * (b == "b2") + 0.2 * x + 0.4 * (a == "a3") * (b == "b2") + 0.3 * sex)
eta <- eta + rnorm(14, 0, 0.5)[number] + rnorm(14, 0, 0.25)[number] * (d$x - 3)
d$y <- round(eta + rnorm(n, 3, 0.5), 3)
d$count <- rnbinom(n, mu = d$area * exp(eta - 0.5), size = 4)
d$hits <- rbinom(n, d$size, plogis(eta - 1))
d$cover <- round(plogis(eta - 2 + rnorm(n, 0, 0.6)), 3)
d$rank <- cut(eta + rlogis(n, 0, 0.5), c(-Inf, 0.5, 1.3, 2, Inf), FALSE)
d$kind <- c("p", "q", "r")[pmin(d$rank, 3)]
d$gap <- ifelse(d$a == "a3" & d$c == "c4", "c1", d$c)
columns <- as.list(d)
tight <- lmerControl(optCtrl = list(xtol_abs = 1e-12, ftol_abs = 1e-14, xtol_rel = 0), check.conv.grad = "ignore")
fitted <- function(text) {
  call <- str2lang(text)
  call$data <- quote(d)
  if (call[[1]] == "glm") call$control <- glm.control(1e-14, 100)
  if (call[[1]] == "lmer") call$control <- tight
  if (call[[1]] == "multinom") call[c("reltol", "trace")] <- list(1e-14, FALSE)
  eval(call, globalenv())
}

fits <- lapply(c(
  "glm(count ~ a * x + offset(log(area)), quasipoisson)", "glm(I(count/3) ~ a + x, quasipoisson(link = sqrt), weights = area)",
  "glm(cbind(hits, size - hits) ~ a + x, quasibinomial(link = cloglog))", "glm(cover ~ b + x, quasibinomial)",
  "glm(hits/size ~ b + x, quasibinomial, weights = size)", "glm(cbind(hits, size - hits) ~ x, quasibinomial, weights = area)"
), function(text) {
  m <- fitted(text)
  list(model = text, table = unname(coef(summary(m))), dispersion = summary(m)$dispersion, df = m$df.residual,
       limits = unname(suppressMessages(confint(m))), se_fit = unname(predict(m, d[1:3, ], "response", se.fit = TRUE)$se.fit))
})

explained <- sapply(c(
  "lm(y ~ a * x)", "lm(y ~ a + x, weights = area)", "glm(count ~ a + offset(log(area)), poisson)", "glm.nb(count ~ b + x)",
  "glm.nb(count ~ x + offset(log(area)))", "glm(cbind(hits, size - hits) ~ a + x, binomial(link = probit))",
  "glm(y ~ a + x, Gamma)", "glm(y ~ x + offset(log(area)), Gamma(link = log))", "glm(y ~ x, inverse.gaussian)",
  "glm(cover ~ b + x, quasibinomial)", "glm(sex ~ x + b, binomial)"
), function(text) {
  m <- fitted(text)
  if (inherits(m, "glm")) 1 - m$deviance / m$null.deviance else summary(m)$r.squared
}, simplify = FALSE)

r_squared <- sapply(c(
  "lmer(y ~ a + x + (1 | site))", "lmer(y ~ a + x + (x | site), REML = FALSE)",
  "glmer(cbind(hits, size - hits) ~ a + x + (1 | site), family = binomial)"
), function(text) unname(suppressWarnings(MuMIn::r.squaredGLMM(fitted(text)))[1, ]), simplify = FALSE)

terms <- lapply(c(
  "lm(y ~ a * b * x + sex)", "lm(y ~ a / b + poly(x, 2), weights = area)", "lm(y ~ a * gap)", "lm(y ~ a + b + x + a:x + b:x)",
  "glm(count ~ a * b + x + offset(log(area)), poisson)", "glm(count ~ a * b + x, quasipoisson)",
  "glm(cbind(hits, size - hits) ~ a * x + b, binomial)", "glm(cover ~ a * b + x, quasibinomial)", "glm(count ~ a * gap, poisson)"
), function(text) {
  m <- fitted(text)
  table <- suppressMessages(if (grepl("quasi", text)) car::Anova(m, test.statistic = "F") else car::Anova(m))
  table <- table[rownames(table) != "Residuals", ]
  dropped <- if (grepl("quasi", text)) NULL else drop1(m)
  list(model = text, names = rownames(table), df = table$Df, statistic = table[[grep("^F|Chisq$", names(table))]],
       p = table[[ncol(table)]], aic = as.list(setNames(dropped$AIC - dropped$AIC[1], rownames(dropped))[-1]))
})

mixed <- lapply(c(
  "lmer(y ~ a * b + x + (1 | site))", "lmer(y ~ region * a + x + (x | site))", "lmer(y ~ a + region + (1 | site), REML = FALSE)",
  "lmer(y ~ a * gap + (1 | site))", "lmer(y ~ region + poly(x, 2) + (1 | site) + (1 | size), weights = area)"
), function(text) {
  m <- suppressMessages(fitted(text))
  table <- suppressMessages(anova(m, type = 2))
  random <- suppressMessages(ranova(m))[-1, ]
  list(model = text, names = rownames(table), df = table$NumDF, residual_df = table$DenDF, statistic = table$`F value`,
       coefficients = unname(coef(summary(m))), random = as.list(setNames(random$LRT, rownames(random))))
})

means_of <- function(text, of, by = NULL, at = list(), slope = NULL, control = FALSE, ...) {
  m <- suppressMessages(fitted(text))
  options <- c(list(m, of, by = by, at = at, ...), if (grepl("^lmer", text)) list(lmer.df = "satterthwaite"))
  grid <- suppressMessages(if (is.null(slope)) do.call(emmeans, options) else do.call(emtrends, c(options, var = slope, delta.var = 1e-6)))
  pairs <- if (control) contrast(grid, "trt.vs.ctrl", adjust = "mvt") else pairs(grid)
  tail_of <- function(table, count) unname(as.matrix(as.data.frame(table)[ncol(table) - count:1 + 1]))
  request <- Filter(length, list(model = text, of = I(of), by = I(as.character(by)), at = lapply(at, I), slope = slope, contrasts = if (control) "control"))
  list(request = request, means = tail_of(confint(grid, type = "response"), 5), contrasts = tail_of(test(pairs), 5),
       limits = tail_of(confint(pairs), 2))
}
means <- list(
  means_of("lm(y ~ a * b + c + log(x) + sex)", "a"),
  means_of("lm(y ~ a * b + x)", c("a", "b")),
  means_of("lm(y ~ a * poly(x, 2) + b)", "a", "x", list(x = c(2, 4))),
  means_of("lm(y ~ a + x + I(x^2) + factor(area))", "x", at = list(x = c(1.5, 3, 4.5), area = c(1, 2))),
  means_of("lm(y ~ a * gap)", "gap"),
  means_of("lm(y ~ a * gap)", "gap", "a"),
  means_of("lm(y ~ region + site + a)", "region"),
  means_of("lm(y ~ region / site + a)", "a"),
  means_of("lm(y ~ a * x + b)", "a", slope = "x"),
  means_of("glm(count ~ a * log(x) + b, poisson)", "a", slope = "x"),
  means_of("lm(y ~ c + a + x)", "c", control = TRUE),
  means_of("glm(count ~ c + b + offset(log(area)), poisson)", "c", "b", control = TRUE),
  means_of("glm(count ~ a + b + offset(log(area)), poisson)", "a", at = list(area = 1)),
  means_of("glm(cbind(hits, size - hits) ~ a * b + x, binomial)", "a", "b"),
  means_of("glm(cover ~ a + x, quasibinomial)", "a", df = n - 4),
  means_of("lmer(y ~ region * a + x + (x | site))", "region"),
  means_of("lmer(y ~ a * b + (1 | site))", "a", "b"),
  means_of("clm(factor(rank) ~ a + b + x)", "a"),
  means_of("multinom(kind ~ a + b + x)", "a", "kind", df = Inf)
)
means[[length(means)]]$request$by <- NULL

all <- list(columns = columns, fits = fits, explained = explained, r_squared = r_squared, terms = terms, mixed = mixed, means = means)
jsonlite::write_json(all, "r_effects.json", auto_unbox = TRUE, digits = I(9), na = "null")
