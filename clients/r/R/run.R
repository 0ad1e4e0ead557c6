# Runs one analysis, here or on the runner's site. Returns its result, the contents of those `files`
# that it made, and its address if it has one. Nothing stays on the disk, so a fit can be saved.
run_analysis <- function(runner, kind, fields, files) {
  folder <- tempfile("ergmlab")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  fields <- Filter(Negate(is.null), fields)
  for (name in names(fields)) {
    if (length(fields[[name]]) != 1 || is.na(fields[[name]])) fail(name, " must be a single value")
  }
  # In R a tie's value is never a survey's code for no answer.
  reading <- list(name = names(runner$upload)[1], missing = "none")
  if (!is.null(runner$site) && isTRUE(fields$several)) reading$several <- "true"
  run <- if (is.null(runner$site)) run_program else run_on_site
  run(runner, kind, fields, write_upload(runner$upload, folder), reading, files)
}

# Runs an analysis of a fit's model at its estimate, over its posterior, or at other coefficients.
run_follow_up <- function(fit, kind, fields, files, coefficients = NULL) {
  require_estimate(fit)
  # To average over a posterior, the program fits it again to the network.
  refits <- is_posterior(fit) && is.null(coefficients)
  if (fit$from_targets && (kind == "gof" || refits || !is.null(fit$taper) || !is.null(fit$fields$constraints))) {
    fail(kind, " would take the given network for the observed one, but this model was fitted to target.stats")
  }
  k <- if (is.null(fit$result[["each_k"]])) fit$k else "observed"
  at_estimate <- list(k = k, taper = fit$taper, coef = number_list(coefficients %||% fit$table$working))
  if (refits) {
    at_estimate <- c(list(k = k), fit$request[c("method", "prior_mean", "prior_sd", "offset", "effort")])
  }
  run_analysis(fit$runner, kind, c(fit$fields, at_estimate, fields), files)
}

parse_json <- function(text) {
  Encoding(text) <- "UTF-8"
  jsonlite::parse_json(text)
}
