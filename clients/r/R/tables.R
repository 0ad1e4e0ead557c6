# Methods for broom and texreg. Neither package is loaded for their sake.

tidy_fit <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...) {
  require_estimate(x)
  rows <- x$table
  table <- data.frame(
    term = rows$name, estimate = rows$estimate, std.error = rows$std_error, mc.error = rows$mc_error, statistic = rows$z, p.value = rows$p
  )
  if (conf.int) table[c("conf.low", "conf.high")] <- unname(stats::confint(x, level = conf.level))
  if (exponentiate) {
    scaled <- intersect(c("estimate", "conf.low", "conf.high"), names(table))
    table[scaled] <- exp(table[scaled])
  }
  cbind(table, model = x$model, verdict = x$verdict)
}

glance_fit <- function(x, ...) {
  data.frame(model = x$model, verdict = x$verdict, logLik = as.numeric(logLik(x)), AIC = stats::AIC(x), BIC = stats::BIC(x), nobs = nobs(x))
}

extract_fit <- function(model, include.aic = TRUE, include.bic = TRUE, include.loglik = TRUE, ...) {
  measures <- criteria(model)
  wanted <- c(AIC = include.aic, BIC = include.bic, Log = include.loglik)
  # Rows below the coefficients name the model, since users replace a column's heading.
  bound <- if (is.null(model$result[["each_k"]])) "Degeneracy bound k" else "Largest degeneracy bound k"
  support <- c(
    if (is_bounded(model)) stats::setNames(model$k, bound), `Taper R` = model$taper, `Separate modes` = if (model$verdict == "multimodal") 1
  )
  rows <- c(measures[wanted[substr(names(measures), 1, 3)]], support)
  # A posterior has no p-values, so its table shows intervals.
  bounds <- if (is_posterior(model)) unname(stats::confint(model)) else matrix(0, 0, 2)
  texreg::createTexreg(
    ci.low = bounds[, 1], ci.up = bounds[, 2],
    coef.names = model$table$name, coef = model$table$estimate, se = model$table$std_error, pvalues = model$table$p,
    gof.names = as.character(names(rows)), gof = as.numeric(rows), gof.decimal = unname(rows != round(rows)),
    model.name = if (model$verdict == "pseudolikelihood") "MPLE" else character()
  )
}

# texreg's extract is an S4 generic, which NAMESPACE cannot register a method for until it is loaded.
texreg_methods <- new.env()

register_extract <- function(...) {
  methods::setPackageName("ergmlab", texreg_methods)
  methods::setOldClass("ergmlab", where = texreg_methods)
  methods::setMethod(texreg::extract, "ergmlab", extract_fit, where = texreg_methods)
}

.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("texreg", "onLoad"), register_extract)
  if (isNamespaceLoaded("texreg")) register_extract()
}
