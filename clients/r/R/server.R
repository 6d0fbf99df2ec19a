# Calls to the server at WILKS_URL, with WILKS_KEY.

server_url <- function() {
  url <- Sys.getenv("WILKS_URL")
  sub("/+$", "", if (nzchar(url)) url else "http://127.0.0.1:8000")
}

# The bytes of the reply. A limit on the rate or on jobs is waited out.
fetch <- function(path, body = NULL, method = NULL, headers = list(), tries = 8) {
  handle <- curl::new_handle(connecttimeout = 10, followlocation = FALSE)
  if (!is.null(body)) curl::handle_setopt(handle, copypostfields = charToRaw(enc2utf8(body)))
  if (!is.null(method)) curl::handle_setopt(handle, customrequest = method)
  credential <- if (nzchar(key <- Sys.getenv("WILKS_KEY"))) list(Authorization = paste("Bearer", key))
  # Without `no-cache`, a second call with no seed would repeat the first one's draws.
  curl::handle_setheaders(handle, .list = c(list("Cache-Control" = "no-cache"), credential, headers))
  reply <- tryCatch(curl::curl_fetch_memory(paste0(server_url(), path), handle), error = function(error) {
    detail <- sprintf("The server at %s did not answer: %s", server_url(), conditionMessage(error))
    hint <- "Start one with `wilks serve`, or name one with Sys.setenv(WILKS_URL = ...)."
    refuse(list(code = "no_server", detail = detail, hint = hint))
  })
  if (reply$status_code < 300) return(reply$content)
  if (!grepl("problem+json", reply$type, fixed = TRUE)) {
    refuse(list(code = "no_server", detail = sprintf("%s answered %d.", server_url(), reply$status_code)))
  }
  problem <- from_json(reply$content)
  if (!problem$code %in% c("rate_limited", "too_many_jobs") || tries == 1) refuse(problem)
  Sys.sleep(as.numeric(curl::parse_headers_list(reply$headers)[["retry-after"]]))
  fetch(path, body, method, headers, tries - 1)
}

as_text <- function(bytes) `Encoding<-`(rawToChar(bytes), "UTF-8")

from_json <- function(bytes, simplify = TRUE) jsonlite::parse_json(as_text(bytes), simplifyVector = simplify)

# With 17 digits each number arrives as it is. Inf and NA go as text, which the server reads as those.
to_json <- function(value) as.character(jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(17), null = "null"))

is_unfinished <- function(job) job$status %in% c("queued", "running")

# The job once it has succeeded. Leaving early, as by an interrupt, cancels it.
run_job <- function(analysis, request) {
  job <- bar <- NULL
  on.exit({
    if (!is.null(bar)) close(bar)
    if (!is.null(job) && is_unfinished(job)) try(fetch(paste0("/v1/jobs/", job$id), method = "DELETE"), silent = TRUE)
  })
  body <- to_json(request)
  job <- from_json(fetch(paste0("/v1/", analysis), body, headers = list(Prefer = "wait=0.3")))
  while (is_unfinished(job)) {
    job <- from_json(fetch(sprintf("/v1/jobs/%s?wait=1", job$id)))
    if (is.null(bar) && is_unfinished(job) && getOption("wilks.progress", interactive())) {
      bar <- utils::txtProgressBar(style = 3, file = stderr())
    }
    if (!is.null(bar)) utils::setTxtProgressBar(bar, job$progress)
  }
  if (job$status == "cancelled") refuse(list(code = "conflict", detail = "The job was cancelled elsewhere."))
  if (!is.null(job$error)) refuse(job$error)
  job
}
