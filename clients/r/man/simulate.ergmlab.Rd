\name{simulate.ergmlab}
\alias{simulate.ergmlab}
\title{Draw networks from a fit}
\description{
Draws nearly independent networks from the fitted model, with its constraints, bound and taper. It
warns if chains from different starts disagree.
}
\usage{
\method{simulate}{ergmlab}(object, nsim = 1, seed = NULL, coef = NULL,
         output = c("network", "stats"), simplify = TRUE, control = list(),
         verbose = FALSE, ...)
}
\arguments{
\item{object}{A result of \code{\link{ergmlab}}.}
\item{nsim}{How many networks. One call returns at most 5 million ties.}
\item{seed}{A whole number. By default one is drawn in R.}
\item{coef}{Coefficients to use in place of the fitted ones. A posterior of \code{target.stats} needs them.}
\item{output}{Networks, or only their statistics.}
\item{simplify}{Whether a single network is returned by itself.}
\item{control, verbose}{Accepted and ignored.}
\item{...}{Any other argument is an error.}
}
\value{
A matrix with a row for each draw, or a list of networks with that matrix as its attribute
\code{stats}. They have the fitted network's nodes and attributes, and are \code{igraph} objects if
it was one. A valued model's values are in the ties' attribute that \code{response} named.
}
