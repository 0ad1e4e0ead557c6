test_that("a posterior is the one that quadrature gives, and its draws are averaged over", {
  withr::local_seed(1)
  fit <- ergmlab(marriages() ~ edges, method = "bayes", prior.mean = -1, prior.sd = 0.3)
  grid <- seq(-3, 0, by = 1e-3)
  density <- exp(20 * grid - 120 * log1p(exp(grid))) * stats::dnorm(grid, -1, 0.3)
  weights <- density / sum(density)
  quantiles <- \(shares) grid[findInterval(shares, cumsum(weights))]
  expect_equal(unname(coef(fit)), sum(grid * weights), tolerance = 0.02)
  expect_equal(as.vector(confint(fit)), quantiles(c(0.025, 0.975)), tolerance = 0.03)
  expect_equal(as.vector(confint(fit, "edges", level = 0.5)), quantiles(c(0.25, 0.75)), tolerance = 0.04)
  expect_equal(unname(criteria(fit)), log(sum(density) * 1e-3), tolerance = 2e-3)
  expect_match(printed(fit), "Posterior means")
  expect_match(printed(summary(fit)), "97.5%.*Log Evidence")
  expect_true(is.na(AIC(fit)))

  # At the posterior mean alone, the variance would be the binomial one, which is 19.
  chance <- stats::plogis(grid)
  variance <- sum(weights * (120 * chance * (1 - chance) + (120 * chance)^2)) - sum(weights * 120 * chance)^2
  expect_equal(stats::var(simulate(fit, nsim = 2000, output = "stats")[, 1]), variance, tolerance = 0.15)
  expect_match(paste(gof(fit)$notes, collapse = " "), "averages over the posterior")
})

test_that("a posterior keeps its offsets", {
  fit <- ergmlab(marriages() ~ offset(edges) + nodecov("wealth"), offset.coef = -2.5, method = "bayes")
  expect_equal(as.vector(confint(fit, 1, level = 0.9)), c(-2.5, -2.5))
  expect_lt(max(abs(confint(fit, 2, level = 0.9) - coef(fit)[2])), 3 * sqrt(vcov(fit)[2, 2]))
  expect_equal(dim(simulate(fit, nsim = 2, output = "stats")), c(2, 2))
  expect_error(ergmlab(marriages() ~ edges, prior.sd = 1), "bayes")
})

test_that("a posterior of target statistics is not taken for that of the network", {
  fit <- ergmlab(marriages() ~ edges, target.stats = 60, method = "bayes")
  expect_error(simulate(fit), "target.stats")
  expect_equal(mean(simulate(fit, nsim = 200, seed = 1, coef = coef(fit), output = "stats")), 60, tolerance = 0.05)
})
