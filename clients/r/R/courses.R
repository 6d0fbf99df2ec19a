# A student's assignments.

assignment_path <- function(assignment) {
  paste0("/v1/assignments/", curl::curl_escape(if (is.list(assignment)) assignment$id else assignment))
}

assignments <- function() {
  found <- from_json(fetch("/v1/assignments"))
  if (length(found)) found[c("id", "title", "due_at", "attempts", "max_score")] else data.frame()
}

assignment <- function(id) structure(from_json(fetch(assignment_path(id)), FALSE), class = "wilks_assignment")

print.wilks_assignment <- function(x, ...) {
  writeLines(c(x$title, sprintf("Due at %s", x$due_at), sprintf("Attempts: %d", x$attempts)))
  for (question in x$questions) {
    parts <- lapply(question[c("choices", "rows", "columns")], unlist)
    parts <- vapply(Filter(length, parts), toString, "")
    cat(sprintf("\n%s (%s; points: %g)\n", question$name, question$kind, question$points))
    writeLines(strwrap(c(question$prompt, sprintf("%s: %s", names(parts), parts)), indent = 2, exdent = 2))
  }
  invisible(x)
}

assignment_data <- function(assignment, name = "data") {
  path <- assignment_path(assignment)
  table <- read_table(fetch(paste0(path, "/data/", curl::curl_escape(name))))
  for (question in Filter(function(question) name %in% question$datasets, from_json(fetch(path), FALSE)$questions)) {
    references <- lapply(question$reference_levels, unescaped)
    names(references) <- unescaped(names(references))
    for (column in intersect(names(references), names(table))) {
      first <- references[[column]]
      if (first %in% table[[column]]) table[[column]] <- stats::relevel(factor(table[[column]]), first)
    }
  }
  table
}

submit <- function(assignment, ...) {
  answers <- list(...)
  if (!length(answers) || !all(nzchar(methods::allNames(answers)))) {
    refuse_call("Each answer needs the name of its question.", "Write, for example, submit(homework, aic = 2278).")
  }
  path <- paste0(assignment_path(assignment), "/submissions")
  found <- from_json(fetch(path, to_json(list(answers = lapply(answers, as_answer)))))
  while (is_unfinished(found)) {
    Sys.sleep(1)
    found <- from_json(fetch(paste0(path, "/", found$id)))
  }
  if (!is.null(found$error)) refuse(found$error)
  structure(found, class = "wilks_submission")
}

# Figures go with all their digits. Any other object goes as R prints it, which the server can read.
as_answer <- function(value) {
  if (is.language(value) || inherits(value, c("wilks_model", "wilks_fits"))) return(encoded(value, "model"))
  if (inherits(value, "wilks_result")) value <- as.data.frame(value)
  if (is.factor(value) || is.character(value) || is.logical(value)) return(as.vector(value))
  if (is.numeric(value) && length(value) == 1) return(as.numeric(value))
  if (is.numeric(value) && is.null(dim(value)) && is.null(names(value))) return(as.vector(value))
  if (is.data.frame(value) && "name" %in% names(value)) return(value[vapply(value, is.atomic, NA)])
  old <- options(digits = 12, width = 10000)
  on.exit(options(old))
  paste(utils::capture.output(print(value)), collapse = "\n")
}

print.wilks_submission <- function(x, ...) {
  cat(sprintf("Attempt %d: %g of %g%s\n", x$attempt, x$score, x$max_score, if (x$late) " (late)" else ""))
  writeLines(sprintf("Attempts left: %d", x$attempts_left))
  marks <- sprintf("%s: %g of %g. %s", x$questions$name, x$questions$score, x$questions$max_score, x$questions$feedback)
  writeLines(strwrap(marks, exdent = 2))
  invisible(x)
}
