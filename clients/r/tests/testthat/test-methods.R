test_that("broom and texreg give ergm's tables", {
  need("broom", "texreg")
  net <- marriages()
  fits <- expect_as_ergm(net ~ edges + nodecov("wealth"))
  expect_identical(texreg::screenreg(fits$ours), texreg::screenreg(fits$theirs))
  expect_equal(unname(coef(summary(fits$ours))), unname(coef(summary(fits$theirs))), tolerance = 1e-3)
  tidied <- broom::tidy(fits$ours, conf.int = TRUE, exponentiate = TRUE)
  expect_equal(tidied$conf.high, unname(exp(confint(fits$theirs)[, 2])), tolerance = 1e-3)
  expect_equal(broom::glance(fits$ours)$AIC, AIC(fits$theirs), tolerance = 1e-6, ignore_attr = TRUE)
})

test_that("simulated networks have the statistics that the program counted", {
  fit <- wealth_fit()
  draws <- simulate(fit, nsim = 23, seed = 1)
  recounted <- t(vapply(draws, function(draw) ergm::summary_formula(draw ~ edges + nodecov("wealth")), c(0, 0)))
  expect_equal(recounted, attr(draws, "stats"))
  expect_equal(simulate(fit, nsim = 23, seed = 1, output = "stats"), recounted)
  expect_equal(network::network.edgecount(simulate(fit, coef = c(-40, 0))), 0)
  expect_equal(network::network.edgecount(fit$network), 20)
  expect_error(simulate(fit, monitor = ~triangle), "monitor")
})

test_that("gof works through either package's function, for either's fits", {
  fit <- wealth_fit()
  checked <- gof(fit, GOF = ~ degree - model, control = list(seed = 1, nsim = 40))
  expect_named(checked$tables, "degree")
  expect_equal(unname(checked$tables$degree[1:7, "obs"]), c(1, 4, 2, 6, 2, 0, 1))
  expect_output(print(checked), "from 40 simulated")
  expect_named(ergm::gof(fit, GOF = ~distance)$tables, c("distance", "model"))
  expect_warning(gof(fit, GOF = ~cdf), "no check of cdf")
  expect_s3_class(gof(suppressMessages(ergm::ergm(fit$network ~ edges))), "gof")

  pages <- withr::local_tempdir()
  withr::with_pdf(file.path(pages, "%d.pdf"), plot(gof(fit, GOF = ~ degree + distance)), onefile = FALSE)
  expect_length(dir(pages), 3)
})

test_that("ergm's mcmc.diagnostics prints the chains' checks", {
  net <- marriages()
  expect_output(table <- ergm::mcmc.diagnostics(ergmlab(net ~ edges + triangle, control = list(seed = 1))), "r_hat")
  expect_equal(table$target, c(20, 3))
})

test_that("a saved fit keeps its report and can be simulated", {
  path <- withr::local_tempfile()
  saveRDS(wealth_fit(), path)
  fit <- readRDS(path)
  opened <- NULL
  withr::local_options(browser = function(address) opened <<- address)
  open_report(fit)
  expect_match(paste(readLines(opened, warn = FALSE), collapse = ""), "<html.*nodecov.wealth")
  expect_s3_class(simulate(fit), "network")
  expect_length(dir(tempdir(), "^ergmlab[0-9a-f]+$"), 0)
})
