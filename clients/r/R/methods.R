# What R's usual functions give for a result.

job_path <- function(result, rest = "") paste0("/v1/jobs/", attr(result, "origin")$job, rest)

# It is kept once it has been fetched.
result_text <- function(result, query) {
  seen <- attr(result, "origin")$seen
  if (is.null(seen[[query]])) seen[[query]] <- in_r(as_text(fetch(job_path(result, query))))
  seen[[query]]
}

print.wilks_result <- function(x, ...) {
  # A result that was saved can outlive its job, or be opened where there is no server.
  tryCatch(cat(result_text(x, "?format=text")), wilks_error = function(error) print(as.data.frame(x), ...))
  invisible(x)
}

summary.wilks_result <- function(object, ...) {
  structure(result_text(object, "?format=text&details=true"), class = "wilks_summary")
}

print.wilks_summary <- function(x, ...) {
  cat(x)
  invisible(x)
}

as.data.frame.wilks_result <- function(x, row.names = NULL, optional = FALSE, table = NULL, ...) {
  tables <- names(Filter(is.data.frame, unclass(x)))
  # A simulation of selection alone, say, leaves the usual table empty.
  usual <- ANALYSES[[attr(x, "origin")$analysis]]$table
  if (is.null(table)) table <- intersect(c(usual, tables), c("summary", setdiff(tables, "warnings")))[1]
  is_figure <- function(field) is.atomic(field) && length(field) == 1
  if (identical(table, "summary")) return(data.frame(Filter(is_figure, unclass(x))))
  if (!table %in% tables) refuse_call("The result has no such table.", paste("It has", toString(c(tables, "summary"))))
  Filter(Negate(is.list), jsonlite::flatten(x[[table]]))
}

is_bayesian <- function(result) inherits(result, c("wilks_posteriors", "wilks_bayesian_comparisons"))

# The table of its own that holds estimates, if it has one.
estimates <- function(result) {
  if (inherits(result, "wilks_subsets")) return(result$averaged)
  if (is.data.frame(result[["table"]]) && !is.null(result[["best"]])) {
    return(result$table[["coefficients"]][[match(result$best, result$table$name)]])
  }
  Find(is.data.frame, unclass(result)[c("coefficients", "intervals", "means")])
}

# A posterior has no maximum likelihood figures, and a refit's must not pass for its own.
require_likelihood <- function(result) {
  if (is_bayesian(result)) refuse_call("That is not defined for a posterior.", "Use its draws(), or fit() its model.")
  result
}

as_fit <- function(result) if (inherits(result, "wilks_fits")) result else fit(require_likelihood(result))

coef.wilks_result <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  table <- estimates(object)
  if (is.null(table)) table <- as_fit(object)$coefficients
  column <- intersect(c("estimate", "mean", sub("lambda.", "at_", match.arg(s))), names(table))[1]
  stats::setNames(as.numeric(table[[column]]), table$name)
}

vcov.wilks_result <- function(object, ...) {
  if (inherits(object, "wilks_posteriors")) return(stats::cov(draws(object)[object$coefficients$name]))
  if (inherits(object, c("wilks_means", "wilks_bootstraps"))) {
    refuse_call("That result has no covariance matrix of its own.", "For its model's, write vcov(fit(result)).")
  }
  found <- as_fit(object)
  if (!length(found$vcov)) found <- fit(found, matrices = TRUE)
  matrix(as.numeric(found$vcov), nrow(found$vcov), dimnames = rep(list(found$coefficients$name), 2))
}

confint.wilks_result <- function(object, parm, level = NULL, method = c("profile", "wald"), ...) {
  if (is.null(level)) level <- c(object[["level"]], 0.95)[1]
  if (!missing(parm) && is.numeric(parm)) parm <- names(stats::coef(object))[parm]
  wald <- match.arg(method) == "wald"
  if (!wald && is.null(estimates(object)[["lower"]])) {
    object <- profile_intervals(object, parameters = if (!missing(parm)) parm, level = level)
  } else {
    wald <- wald && !inherits(object, "wilks_means") # Their own intervals are Wald's.
    if (wald && is.null(estimates(object)[["wald_lower"]])) object <- as_fit(object)
    if (level != object$level) object <- repeated(object, level = level)
    if (!missing(parm) && !all(parm %in% estimates(object)$name)) refuse_call("`parm` names what was not estimated.")
  }
  table <- estimates(object)
  limits <- vapply(table[paste0(if (wald) "wald_", c("lower", "upper"))], as.numeric, numeric(nrow(table)))
  percents <- paste(format(50 + c(-50, 50) * level, trim = TRUE), "%")
  limits <- matrix(limits, ncol = 2, dimnames = list(table$name, percents))
  if (!wald) limits[which(table[["lower_status"]] == "unbounded"), 1] <- -Inf
  if (!wald) limits[which(table[["upper_status"]] == "unbounded"), 2] <- Inf
  if (missing(parm) || !all(parm %in% table$name)) limits else limits[parm, , drop = FALSE]
}

logLik.wilks_result <- function(object, ...) {
  found <- if (inherits(object, "wilks_comparisons")) object$table[1, ] else as_fit(object)
  # A penalised fit, or one that did not converge, has no count of parameters to judge it by.
  df <- if (length(found[["aic"]]) && !is.na(found[["aic"]])) found[["k"]] else NA
  structure(c(found[["loglik"]], NA_real_)[1], df = df, nobs = stats::nobs(object), class = "logLik")
}

nobs.wilks_result <- function(object, ...) if (is.null(object[["n"]])) as_fit(object)[["n"]] else object[["n"]]

by_model <- function(values, comparison, ...) {
  if (...length()) refuse_call("A comparison's criteria stand alone.", "Put all the models in one compare().")
  stats::setNames(values, comparison$table$name)
}

AIC.wilks_comparisons <- function(object, ..., k = 2) by_model(object$table$aic + (k - 2) * object$table$k, object, ...)

BIC.wilks_comparisons <- function(object, ...) by_model(object$table$bic, object, ...)

# R's default methods would give NULL, or another field whose name begins alike.
not_offered <- function(hint) function(object, ...) refuse_call("A result of Wilks has no such method.", hint)
anova.wilks_result <- not_offered("Use compare() for models, or term_tests() for terms.")
deviance.wilks_result <- not_offered("Use logLik(), or the field `deviance_explained`.")
df.residual.wilks_result <- not_offered("Use nobs() and the field `k`.")
fitted.wilks_result <- not_offered("Use predict().")
residuals.wilks_result <- not_offered("diagnose() gives quantile residuals.")
sigma.wilks_result <- not_offered('It is among the estimates, as coef(m)["sigma"].')

predict.wilks_result <- function(object, newdata = NULL, interval = c("none", "confidence", "prediction"), level = 0.95,
                                 se.fit = FALSE, type = "response", ...) {
  match.arg(type)
  interval <- match.arg(interval)
  require_likelihood(object)
  rows <- as.data.frame(if (is.null(newdata)) attr(object, "origin")$data else newdata, optional = TRUE)
  read <- names(suppressWarnings(predictions(object, steps = 2, ...))$predictions$at)
  complete <- which(rowSums(is.na(rows[intersect(read, names(rows))])) == 0)
  parts <- lapply(split(complete, (seq_along(complete) - 1) %/% MOST_ROWS), function(part) {
    predictions(object, at = rows[part, , drop = FALSE], level = level, ...)$predictions
  })
  place <- match(seq_len(nrow(rows)), complete)
  column <- function(name) stats::setNames(as.numeric(unlist(lapply(parts, `[[`, name)))[place], row.names(rows))
  chances <- unlist(lapply(parts, `[[`, "probabilities"), recursive = FALSE)
  if (length(chances) && NROW(chances[[1]])) {
    found <- do.call(rbind, lapply(chances, `[[`, "probability"))[place, , drop = FALSE]
    return(`dimnames<-`(found, list(row.names(rows), chances[[1]]$name)))
  }
  ends <- paste0(if (interval == "prediction") "prediction_", c("lower", "upper"))
  found <- column("mean")
  if (interval != "none") found <- cbind(fit = found, lwr = column(ends[1]), upr = column(ends[2]))
  if (se.fit) list(fit = found, se.fit = column("se")) else found
}

plot.wilks_result <- function(x, which = NULL, file = NULL, ...) {
  known <- attr(x, "origin")$plots
  path <- job_path(x, paste0("/plots/", match.arg(which, known), "?format="))
  if (is.null(file)) {
    grid::grid.newpage()
    grid::grid.raster(png::readPNG(fetch(paste0(path, "png"))))
  } else {
    writeBin(fetch(paste0(path, curl::curl_escape(tools::file_ext(file)))), file)
  }
  invisible(x)
}

draws <- function(result) read_table(fetch(job_path(result, "/draws")))

save_report <- function(result, file) {
  writeBin(fetch(job_path(result, paste0("?format=", curl::curl_escape(tools::file_ext(file))))), file)
  invisible(result)
}
