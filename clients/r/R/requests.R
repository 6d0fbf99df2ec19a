# Turns a function's arguments into a request, runs it, and gives the result.

CARRIED_OVER <- c("subset", "integration", "inference")

# `frame` is that of an analysis's function. Only the arguments that were given are sent.
analyse <- function(analysis, frame) {
  shapes <- ANALYSES[[analysis]]$shapes
  written <- function(name) do.call(substitute, list(as.name(name), frame))
  is_given <- function(name) !do.call(missing, list(as.name(name)), envir = frame)
  named <- Filter(is_given, intersect(names(shapes), ls(frame)))
  given <- Filter(Negate(is.null), mget(setdiff(named, "subset"), frame))
  if (!is.null(shapes[["models"]]) && !is.null(given[["model"]]) && !is_one_model(given[["model"]])) {
    names(given)[names(given) == "model"] <- "models"
  }
  labels <- list(data = "A data frame")
  if ("data" %in% named && is.language(written("data"))) labels$data <- deparse1(written("data"))
  if (is.null(given[["data"]]) && !is.null(earlier <- shared_origin(given))) {
    given$data <- earlier$data
    labels$data <- earlier$label
    carried <- earlier$carried[intersect(names(shapes), names(earlier$carried))]
    given <- c(given, carried[!names(carried) %in% named])
  }
  if ("subset" %in% named) {
    given$subset <- columns_text(written("subset"), given[["data"]], written_in(written("subset"), frame))
  }
  shared <- model_fields(frame, given[["data"]])
  if (!is.null(shared[["formula"]])) refuse_call("There is no argument `formula`.", "Give it first, with no name.")
  if (length(shared) < eval(quote(...length()), frame)) {
    refuse_call("Each argument after the data needs a name.", "Write, for example, family = poisson.")
  }
  if (length(unknown <- setdiff(names(shared), if (any(c("model", "models") %in% names(shapes))) MODEL_FIELDS))) {
    near <- agrep(unknown[1], c(names(shapes), MODEL_FIELDS), value = TRUE)
    hint <- if (length(near)) sprintf("Did you mean `%s`?", near[1]) else paste0("See ?", ANALYSES[[analysis]]$name)
    refuse_call(sprintf("There is no argument `%s`.", unknown[1]), hint)
  }
  tables <- given[vapply(shapes[names(given)], identical, NA, "data")]
  others <- setdiff(names(given), names(tables))
  request <- Map(encoded, given[others], shapes[others], MoreArgs = list(shared = shared))
  refuse_conversions(unlist(request), if (is.data.frame(given[["data"]])) given[["data"]])
  job <- run_with_data(analysis, request, tables, labels)
  # A comparison may have had fewer rows than any one of its models would.
  carried <- request[intersect(CARRIED_OVER, names(request))]
  if (is.character(job$result[["subset"]])) carried$subset <- job$result[["subset"]]
  origin <- list(
    analysis = analysis, job = job$id, plots = names(job$plots), request = request, carried = carried,
    data = given[["data"]], label = labels$data, seen = new.env(parent = emptyenv())
  )
  signal_warnings(job$result$warnings)
  structure(job$result, origin = origin, class = c(paste0("wilks_", chartr("-", "_", analysis)), "wilks_result"))
}

# A dataset may have been deleted since it was uploaded.
run_with_data <- function(analysis, request, tables, labels) {
  run <- function() {
    ids <- Map(function(table, field) dataset_id(table, c(labels[[field]], field)[1]), tables, names(tables))
    run_job(analysis, c(request, ids))
  }
  tryCatch(run(), wilks_not_found = function(error) {
    uploads$recent <- NULL
    run()
  })
}

# That of the results which stand for models, if any do.
shared_origin <- function(given) {
  several <- if (is_one_model(given[["models"]])) list(given[["models"]]) else given[["models"]]
  models <- c(given[intersect(c("model", "truth"), names(given))], several)
  origins <- lapply(Filter(function(model) inherits(model, "wilks_result"), models), attr, "origin")
  if (length(unique(lapply(origins, function(origin) list(origin$data, origin$carried$subset)))) > 1) {
    detail <- "The results are of different data or subsets."
    refuse(list(code = "incomparable_models", detail = detail, hint = "Give `data`."))
  }
  if (length(origins)) origins[[1]]
}

# A value as its field takes it. R cannot tell one number from a list of one, so `shape` says which is meant.
encoded <- function(value, shape, shared = list()) {
  as_written <- function(model) encoded(utils::modifyList(model, shared), MODEL)
  if (identical(shape, "model")) return(as_written(as_model(value)))
  if (identical(shape, "models")) return(lapply(as_models(value), as_written))
  if (identical(shape, "value")) {
    if (inherits(value, "formula")) value <- value[[length(value)]]
    return(if (is.language(value)) text_of(value) else if (is.object(value)) as.character(value) else unname(value))
  }
  if (identical(shape, "formula")) return(text_of(value))
  if (is.null(shape$each)) {
    value <- Filter(Negate(is.null), as.list(value))
    shape_of <- function(name) if (name %in% names(shape$fields)) shape$fields[[name]] else shape$any
    return(stats::setNames(Map(encoded, value, lapply(names(value), shape_of)), as.character(names(value))))
  }
  if (is.data.frame(value)) value <- split(value, seq_len(nrow(value)))
  # One pair or one point needs no list around it.
  if (is.language(value) || (is.list(shape$each) && !is.list(value))) value <- list(value)
  unname(lapply(value, encoded, shape$each))
}

# The same analysis, with some fields changed.
repeated <- function(result, ...) {
  origin <- attr(result, "origin")
  arguments <- utils::modifyList(c(origin$request, list(data = origin$data)), list(seed = result[["seed"]], ...))
  do.call(ANALYSES[[origin$analysis]]$name, arguments)
}
