# R ergm's side of the benchmark, at its default settings. Reads one job as JSON and
# writes one answer. Times are user plus system seconds, without loading packages.
suppressPackageStartupMessages({
  library(network)
  library(ergm)
  library(ergm.count)
})
files <- commandArgs(trailingOnly = TRUE)
job <- jsonlite::read_json(files[1], simplifyVector = TRUE)

timed <- function(work) {
  spent <- system.time(value <- suppressWarnings(suppressMessages(work)))
  list(value = value, seconds = sum(spent[c("user.self", "sys.self")]), wall = spent[["elapsed"]])
}

build <- function(given) {
  net <- network.initialize(given$nodes, directed = given$directed,
                            bipartite = if (given$first_mode > 0) given$first_mode else FALSE)
  net <- add.edges(net, given$from, given$to)
  if (length(given$weights)) net %e% "weight" <- given$weights
  for (name in names(given$attributes)) net %v% name <- given$attributes[[name]]
  if (length(given$unobserved)) net[given$unobserved] <- NA
  net
}

# Datasets that may not be bundled are taken from the package that owns them.
fetch <- function() {
  net <- get(data(list = job$dataset))
  ties <- as.edgelist(net)
  names <- setdiff(list.vertex.attributes(net), c("na", "vertex.names"))
  write.csv(data.frame(from = ties[, 1], to = ties[, 2]), job$ties, row.names = FALSE)
  write.csv(data.frame(id = seq_len(network.size(net)), sapply(names, function(name) net %v% name, simplify = FALSE)),
            job$nodes, row.names = FALSE)
  list()
}

measure <- function() {
  model <- as.formula(paste("net ~", job$formula), list2env(list(net = build(job$network))))
  fit <- function(seed) {
    eval(str2lang(sprintf("ergm(model, control = control.ergm(seed = %d) %s)", seed, job$arguments)))
  }
  # The first call of a session pays for loading code, which is left out.
  invisible(timed(gof(ergm(network(matrix(c(0, 1, 0, 1, 0, 0, 0, 0, 0), 3), directed = FALSE) ~ edges))))
  # As its users do, R checks a fitted model, which passes on the interval that the fit chose.
  if (job$task %in% c("gof", "exchange")) fitted <- timed(fit(1))$value
  draw <- function() {
    control <- control.simulate.formula(MCMC.interval = job$interval, MCMC.burnin = 10 * job$interval)
    simulate(model, coef = job$coef, nsim = job$samples, output = "stats", control = control)
  }
  # The exchange algorithm (Murray, Ghahramani and MacKay 2006), from the MLE and with steps shaped by its covariance.
  exchange <- function() {
    control <- control.simulate.formula(MCMC.burnin = job$interval, MCMC.interval = 1)
    observed <- summary(model)
    theta <- coef(fitted)
    root <- t(chol(vcov(fitted))) * 1.2 / sqrt(length(theta))
    t(replicate(job$samples, {
      proposed <- theta + drop(root %*% rnorm(length(theta)))
      drawn <- drop(simulate(model, coef = proposed, output = "stats", control = control))
      log_ratio <- sum((proposed - theta) * (observed - drawn)) + sum(theta^2 - proposed^2) / (2 * 10^2)
      if (log(runif(1)) < log_ratio) theta <<- proposed
      theta
    }))
  }
  run <- function(seed) {
    switch(job$task,
      fit = with(timed(fit(seed)), list(seconds = seconds, coef = I(unname(coef(value))), loglik = as.numeric(logLik(value)))),
      simulate = with(timed(draw()), list(seconds = seconds, statistics = unname(as.matrix(value)))),
      exchange = with(timed(exchange()), list(seconds = seconds, statistics = unname(value))),
      gof = list(seconds = timed(gof(fitted))$seconds)
    )
  }
  lapply(seq_len(job$seeds), function(seed) {
    set.seed(seed)
    setTimeLimit(cpu = job$patience)
    on.exit(setTimeLimit())
    tryCatch(run(seed), error = function(e) list(error = conditionMessage(e)))
  })
}

# A list of networks is fitted by ergm.multi or, as waves, by tergm.
measure_list <- function() {
  suppressPackageStartupMessages(attachNamespace("tergm"))
  networks <- readRDS(job$file)
  side <- if (job$series) "networks" else "ergm.multi::Networks(networks)"
  model <- as.formula(paste(side, "~", job$formula), list2env(list(networks = networks)))
  fit <- function() if (job$series) tergm::tergm(model, estimate = "CMLE") else ergm(model)
  invisible(timed(ergm(ergm.multi::Networks(networks[1:2]) ~ edges)))
  lapply(seq_len(job$seeds), function(seed) {
    set.seed(seed)
    list(seconds = timed(fit())$seconds)
  })
}

# Our own R package runs another program, so its time is the wall's.
measure_package <- function() {
  if (dir.create(job$library, showWarnings = FALSE)) install.packages("clients/r", job$library, repos = NULL, quiet = TRUE)
  suppressPackageStartupMessages(library(ergmlab, lib.loc = job$library))
  Sys.setenv(ERGMLAB = job$program)
  session <- list2env(list(net = build(job$network)))
  invisible(timed(ergmlab::ergmlab(network.initialize(3) ~ edges)))
  seconds <- sapply(str2expression(job$code), function(step) timed(eval(step, session))$wall)
  list(list(seconds = tail(seconds, 1)))
}

answer <- switch(job$task, fetch = fetch(), list = measure_list(), package = measure_package(), measure())
jsonlite::write_json(answer, files[2], auto_unbox = TRUE, digits = NA, na = "null")
