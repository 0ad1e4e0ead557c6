package mcmle

// Settings holds what a caller may choose.
type Settings struct {
	// Precision is the Monte Carlo error allowed in each coefficient, in standard errors.
	Precision float64
	// LogLikTolerance is the Monte Carlo error allowed in the log-likelihood.
	LogLikTolerance float64
	// EstimateWork is the most of the budget that may be spent before the log-likelihood, and
	// UmbrellaWork the most of that for umbrella sampling.
	EstimateWork, UmbrellaWork float64
	// SpareWork is the most that goes into each measurement that a verdict can do without.
	SpareWork float64
	// OneMode gives up as soon as the fitted distribution shows separate modes.
	OneMode bool
}

// Precision is the usual one. It puts the Monte Carlo error below R ergm's.
const Precision = 0.035

// The rest is the same for every fit. Lengths are in sweeps or in effective draws, never in steps.
const (
	// The approach lasts approachSweeps, and moves the coefficients twice in each.
	approachSweeps = 100
	// approachGain is the share of a Newton step that each such move makes.
	approachGain = 0.06

	// restraintWidth is the first restraint's standard deviation, in those of the local information.
	restraintWidth = 1.5
	// Each further stage is wider by wideningFactor, up to mostStages. If the first one's steps turn
	// back restrainedTurns times, it is narrowed by that factor instead, as often.
	wideningFactor, mostStages, restrainedTurns = 2.5, 3, 2
	// A restraint is slack if it accounts for less than this share of the curvature in every direction.
	slackShare = 0.75
	// Draws that spread wider than this many times their restraint lie in a trough that it hardly fills.
	widestSpread = 1.25
	// searchPrecision is Precision for the stages before the check.
	searchPrecision = 0.3

	// trustedDistance is how far draws are reweighted, in their standard deviations. It leaves 8% of their effective size.
	trustedDistance = 1.6
	// Chains that settle strayDistance of their standard deviations from the data are in another mode.
	strayDistance = 6
	// leastRows is the fewest effective rows on which a maximum may rest.
	leastRows = 30
	// mostMoves is how often one stage may move its chains.
	mostMoves = 40

	// searchChains is fixed, so that results do not depend on the number of threads.
	searchChains = 4
	// checkSize is the effective size at which fresh chains are first inspected.
	checkSize = 64
	// A check holds for estimates within checkedDistance of it, in the draws' standard deviations.
	// One that passed is made again further off, up to mostChecks times in all.
	checkedDistance, mostChecks = 2 * trustedDistance, 4
	// Fresh chains get arrivalTimes of the search's autocorrelation times to meet, and arrivalSweeps more.
	arrivalTimes, arrivalSweeps = 400, 4000

	// Each statistic's fitted mean needs leastMeanSize effective draws, which keeps its t-ratio under 0.2.
	// The slower the chains, the less sure their errors, so it needs meanSizePerSweep for each sweep of
	// their autocorrelation time, up to as many as a coefficient or as meanSizeSteps yield.
	leastMeanSize, meanSizePerSweep, meanSizeSteps = 250, 10, 75e6

	// Ordinary chains visit a long tail or a second mode too seldom to judge it, if they are also this slow.
	longTailSkew, longTailSweeps = 1, 40
	// umbrellaLoosening is how much more Monte Carlo error a fit by umbrella sampling may have.
	umbrellaLoosening = 0.05 / Precision

	// Chains must step off a face to get about on it, so they keep this share of their draws on it.
	fewestOnFace, mostOnFace = 0.35, 0.9
	// A slope towards a face counts from plainSlope times its Monte Carlo error.
	plainSlope = 3
	// levelFactor is how much wider than the local information suggests a standard error may be
	// before the likelihood counts as level.
	levelFactor = 8
)
