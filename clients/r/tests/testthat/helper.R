# The full run of the project's tests fails where a quick one would skip.
need <- function(...) {
  lacking <- c(
    Filter(function(package) !requireNamespace(package, quietly = TRUE), c(...)),
    if (inherits(try(find_program(), silent = TRUE), "try-error")) "the program"
  )
  if (length(lacking) == 0) return(invisible())
  if (nzchar(Sys.getenv("ERGMLAB_TEST_FULL"))) stop("the full run needs ", toString(lacking))
  testthat::skip(paste("this test needs", toString(lacking)))
}

example_network <- function(name, dataset = name, package = "ergm") {
  need(package)
  found <- new.env()
  utils::data(list = dataset, package = package, envir = found)
  found[[name]]
}

marriages <- function() example_network("flomarriage", "florentine")

waves <- function() sapply(paste0("samplk", 1:3), example_network, "samplk", simplify = FALSE)

wealth_fit <- function() ergmlab(marriages() ~ edges + nodecov("wealth"))

printed <- function(x) paste(utils::capture.output(print(x)), collapse = " ")

# The ordinary ERGM of edges and triangles has no usable estimate on this network.
clustered <- function() {
  ties <- as.matrix(example_network("samplk3", "samplk"))
  network::network(ties + t(ties) > 0, directed = FALSE)
}

random_network <- function(n, directed = FALSE, first = FALSE, density = 0.25) {
  withr::local_seed(n)
  ties <- matrix(stats::rbinom(n * n, 1, density), n)
  if (first) return(network::network(ties[seq_len(first), -seq_len(first)], bipartite = first, directed = FALSE))
  network::network(ties * if (directed) 1 - diag(n) else upper.tri(ties), directed = directed)
}

# Makes the same call of both. Estimates may differ by `within` standard errors.
expect_as_ergm <- function(..., within = 1e-3, names = TRUE) {
  need("ergm")
  call <- match.call()
  call[c("within", "names")] <- NULL
  run <- function(fitter, env) eval(as.call(c(fitter, as.list(call)[-1])), env)
  withr::local_seed(1)
  ours <- run(quote(ergmlab), parent.frame())
  theirs <- suppressWarnings(suppressMessages(run(quote(ergm::ergm), parent.frame())))
  errors <- sqrt(diag(vcov(theirs)))
  if (names) testthat::expect_identical(names(coef(ours)), names(coef(theirs)))
  testthat::expect_length(coef(ours), length(errors))
  testthat::expect_lte(max(abs(coef(ours) - coef(theirs)) / pmax(errors, 1e-9)), within)
  testthat::expect_equal(c(vcov(ours)), c(vcov(theirs)), tolerance = max(within, 0.01))
  invisible(list(ours = ours, theirs = theirs))
}

# A model that no estimator settles quickly, and the effort to keep trying.
endless_fit <- quote(ergmlab::ergmlab(
  withr::with_seed(1, network::network(matrix(stats::rbinom(1500^2, 1, 0.004), 1500) + kronecker(diag(150), matrix(1, 10, 10)) > 0)) ~
    edges + ttriple + gwdsp(2),
  k = "none", effort = 100, site = site, control = list(parallel = 1, seed = 1)
))

# Starts that fit in another R, and returns once it has shown progress.
start_endless_fit <- function(site = NULL, env = parent.frame()) {
  code <- bquote({
    site <- .(site)
    tryCatch(.(endless_fit), interrupt = function(e) message("interrupted"))
    Sys.sleep(600)
  })
  script <- withr::local_tempfile(lines = deparse(code), .local_envir = env)
  session <- processx::process$new(file.path(R.home("bin"), "Rscript"), script, stderr = "|", env = c("current", R_TESTS = ""))
  withr::defer(session$kill_tree(), env)
  await_line(session, "^ *[0-9]+% ")
  session
}

local_site <- function(env = parent.frame()) {
  need("httr2")
  flags <- c("--addr=127.0.0.1:0", "--class-code=rehearsal", paste0("--data=", withr::local_tempdir(.local_envir = env)))
  server <- processx::process$new(find_program(), c("serve", flags), stdout = "|", stderr = "2>&1")
  withr::defer(server$kill(), env)
  withr::local_envvar(ERGMLAB_CLASS_CODE = "rehearsal", ERGMLAB_TOKEN = NA, .local_envir = env)
  said <- ""
  pattern <- "http://127.0.0.1:[0-9]+"
  await(function() grepl(pattern, said <<- paste0(said, server$read_output())), said)
  regmatches(said, regexpr(pattern, said))
}

await_line <- function(process, pattern) {
  seen <- character()
  await(function() any(grepl(pattern, seen <<- c(seen, process$read_error_lines()))), seen)
  grep(pattern, seen, value = TRUE)[1]
}

await <- function(condition, seen = NULL) {
  deadline <- Sys.time() + 90
  while (!condition()) {
    if (Sys.time() > deadline) stop("waited in vain: ", paste(seen, collapse = "\n"))
    Sys.sleep(0.1)
  }
  TRUE
}
