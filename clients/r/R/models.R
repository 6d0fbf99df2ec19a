# Formulas, and all else that can stand for a model, as the server takes them. Nothing here is ever evaluated as R.

OF_COLUMNS <- c("subset", "frequencies", "precisions", "weights", "right_censored", "left_censored")
ELSEWHERE <- c(
  offset = "Put it in the formula, as `+ offset(log(effort))`.", REML = "Write `reml`.",
  re.form = 'Leave the group out of the new data, and give `group = "typical"`.'
)

model <- function(...) {
  parts <- as.list(substitute(list(...)))[-1]
  is_line <- function(part) is.call(part) && deparse1(part[[1]]) %in% c("~", "<-", "<", "<=", ">", ">=", "start")
  unnamed <- which(!nzchar(methods::allNames(parts)))
  lines <- lapply(unnamed, function(at) text_of(if (is_line(parts[[at]])) parts[[at]] else ...elt(at)))
  fields <- c(list(formula = paste(unlist(lines), collapse = "\n")), model_fields(environment(), NULL))
  structure(fields, class = "wilks_model")
}

print.wilks_model <- function(x, ...) {
  others <- x[names(x) != "formula"]
  writeLines(c(x$formula, sprintf("(%s = %s)", names(others), vapply(others, deparse1, ""))))
  invisible(x)
}

# R shows 15 digits, which do not always give the same number back.
text_of <- function(value) {
  if (!is.language(value)) return(value)
  attributes(value) <- NULL
  short <- deparse1(value, backtick = TRUE, control = NULL)
  if (identical(str2lang(short), value)) short else deparse1(value, backtick = TRUE, control = "digits17")
}

# Where the argument `expression` of a function's `frame` was written, if it came through other functions' dots.
written_in <- function(expression, frame) {
  caller <- do.call(parent.frame, list(), envir = frame)
  arguments <- as.list(do.call(sys.call, list(), envir = frame))
  if (any(vapply(arguments, identical, NA, expression)) || !exists("...", caller)) return(caller)
  while (!exists("...", caller, inherits = FALSE)) caller <- parent.env(caller)
  written_in(expression, caller)
}

# An expression of columns, written bare, as text or as a formula. Beside a frame, other variables give their values.
columns_text <- function(expression, data, caller) {
  is_variable <- function(name) is.list(data) && !name %in% names(data) && exists(name, caller)
  values <- mget(Filter(is_variable, all.vars(expression)), caller, inherits = TRUE)
  if (is.name(expression) && length(values) && !is.function(values[[1]])) {
    if (is.atomic(values[[1]]) && length(values[[1]]) != 1) {
      refuse_call(sprintf("`%s` is not a column of the data.", deparse1(expression)), "Add it to the data frame.")
    }
    return(columns_text(values[[1]], data, caller))
  }
  if (is.call(expression) && identical(expression[[1]], quote(`~`))) expression <- expression[[length(expression)]]
  if (!is.language(expression)) return(expression)
  plain <- function(value) {
    if (inherits(value, "POSIXt")) clock_time(value) else if (is.object(value)) as.character(value) else unname(value)
  }
  text_of(do.call(substitute, list(expression, lapply(Filter(is.atomic, values), plain))))
}

# A model's other fields, from the named arguments among the dots of a function's `frame`.
model_fields <- function(frame, data) {
  arguments <- as.list(eval(quote(substitute(list(...))), frame))[-1]
  named <- which(nzchar(methods::allNames(arguments)))
  fields <- Map(names(arguments)[named], arguments[named], named, f = function(name, argument, at) {
    caller <- written_in(argument, frame)
    if (name %in% OF_COLUMNS) return(columns_text(argument, data, caller))
    if (name %in% names(ELSEWHERE)) refuse_call(sprintf("There is no argument `%s`.", name), ELSEWHERE[[name]])
    # R has no object for a family such as `negbin`.
    bare <- name == "family" && is.name(argument) && as.character(argument) %in% FAMILIES
    if (bare && !is.character(get0(as.character(argument), caller))) return(as.character(argument))
    eval(call("...elt", at), frame)
  })
  if (is.function(fields$family)) fields$family <- fields$family()
  if (inherits(fields$family, "family")) fields[c("link", "family")] <- fields$family[c("link", "family")]
  if (!is.null(fields$family)) fields$family <- sub("^nbinom2$", "negbin", chartr(".", "_", fields$family))
  fields
}

as_model <- function(given) {
  if (inherits(given, "wilks_result")) return(model_of(given))
  if (isS4(given) || (is.list(given) && !is.null(given[["call"]]))) {
    refuse_call("That is another package's fit.", "Give its formula, or its call in quotes.")
  }
  if (is.list(given)) unclass(given) else list(formula = paste(text_of(given), collapse = "\n"))
}

# That of a result, or its best.
model_of <- function(result) {
  origin <- attr(result, "origin")
  request <- origin$request
  plain <- !ANALYSES[[origin$analysis]]$selects && is.null(request[["penalty"]])
  if (plain && !is.null(request[["model"]])) return(request[["model"]])
  if (!plain || is.null(result[["best"]])) {
    refuse_call("That result is not the plain fit of one model.", "Give the model's formula.")
  }
  if (isTRUE(startsWith(c(result[["criterion"]], "")[1], "q"))) {
    detail <- "That result's errors allow for overdispersion, and its model's own would not."
    refuse_call(detail, 'Use confint(method = "wald"), or fit the model with a quasi family.')
  }
  called <- from_json(fetch("/v1/previews/models", to_json(request["models"])))$name
  request$models[[match(result[["best"]], called)]]
}

is_one_model <- function(given) {
  inherits(given, c("wilks_model", "wilks_result")) || is.language(given) ||
    (is.character(given) && length(given) == 1) || any(c("formula", "stan") %in% names(given))
}

# The names of a list are those of its models.
as_models <- function(given) {
  if (is_one_model(given)) given <- list(given)
  named <- function(model, name) utils::modifyList(as_model(model), if (nzchar(name)) list(name = name) else list())
  unname(Map(named, given, methods::allNames(given)))
}
