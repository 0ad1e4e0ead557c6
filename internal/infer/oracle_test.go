package infer

import (
	"fmt"
	"slices"
	"testing"

	"ergmlab/internal/data/network"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/testnet"
)

// The references come from long flat-histogram runs.
func TestEdgeTriangleFits(t *testing.T) {
	var references []struct {
		Dataset            string
		Nodes, K           int
		Observed, Coef, SE []float64
		LogLik             float64
		Tolerance          float64 `json:"loglik_tolerance"`
		TwoModes           *bool   `json:"two_modes"`
	}
	readJSON(t, "testdata/edge_triangle_fits.json", &references)
	for _, want := range references {
		for seed := uint64(1); seed <= 3; seed++ {
			t.Run(fmt.Sprintf("%s,k=%d,seed=%d", want.Dataset, want.K, seed), func(t *testing.T) {
				net, options, errorTolerance := network.Empty(want.Nodes), Options{Target: want.Observed}, 0.15
				if want.Dataset != "" {
					net, options = testnet.Load(t, want.Dataset), Options{}
				}
				if want.Nodes > 100 || seed > 1 {
					testenv.Long(t)
				}
				if want.Dataset == "ecoli2" {
					errorTolerance = 0.25
				}
				got := mustFit(t, bind(t, net, "edges + triangle", "", want.K), options, seed)
				for s, row := range got.Rows {
					near(t, row.Name, row.Estimate, want.Coef[s], 0.2*want.SE[s])
					near(t, row.Name+"'s error", row.StdError, want.SE[s], errorTolerance*want.SE[s])
				}
				near(t, "the log-likelihood", got.LogLik.Value, want.LogLik, want.Tolerance)
				checkPrecision(t, got)
				if want.TwoModes != nil && *want.TwoModes != (got.Verdict == Multimodal) {
					t.Errorf("the verdict is %s", got.Verdict)
				}
			})
		}
	}
}

// The references are R ergm 4.12.0's, averaged where it was run on several seeds. Their
// nobs is the number of pairs that its BIC counts.
func TestFitsAgreeWithRErgm(t *testing.T) {
	var references []struct {
		ID, Network, Formula, Constraints, Method string
		Names                                     []string
		Coef, SE                                  []report.Number
		Offset                                    []float64
		Unobserved                                [][2]int32
		LogLik, DF, NObs                          float64
		LogLikError                               float64 `json:"loglik_mc_se"`
	}
	readJSON(t, "testdata/r_ergm_fits.json", &references)
	for _, want := range references {
		t.Run(want.ID, func(t *testing.T) {
			net := *testnet.Load(t, want.Network)
			if want.Method == "sampled" && net.Size() > 100 {
				testenv.Long(t)
			}
			for _, pair := range want.Unobserved {
				tie := network.Tie{From: pair[0] - 1, To: pair[1] - 1}
				net.Unobserved = append(net.Unobserved, tie)
				net.Ties = slices.DeleteFunc(slices.Clone(net.Ties), func(other network.Tie) bool { return other == tie })
			}
			got := mustFit(t, bind(t, &net, want.Formula, want.Constraints, unbounded), Options{Pseudo: want.Method == "mple", Offsets: want.Offset}, 1)
			if !slices.Equal(got.Model.Names(), want.Names) {
				t.Fatalf("names %v, want %v", got.Model.Names(), want.Names)
			}
			sampled := want.Method == "sampled"
			if sampled != (got.Check != nil || got.Windows != nil) {
				t.Errorf("the method is %s", got.Method)
			}
			for s, row := range got.Rows {
				se := float64(want.SE[s])
				tolerance, errorTolerance := 1e-4, 0.01*se
				if sampled {
					tolerance, errorTolerance = 0.25*se, 0.2*se
				}
				near(t, row.Name, row.Estimate, float64(want.Coef[s]), tolerance)
				// At a decay of 0, R's errors treat a boundary as interior.
				if se > 0 && want.ID != "flobusiness_curved" {
					near(t, row.Name+"'s error", row.StdError, se, errorTolerance)
				}
			}
			checkPrecision(t, got)
			if want.LogLik == 0 {
				return
			}
			loglik, tolerance := got.LogLik.Value, 1e-5
			if want.Constraints != "" {
				loglik -= got.NullLogLik
			}
			if sampled {
				tolerance = max(0.5, 6*want.LogLikError)
			}
			near(t, "the log-likelihood", loglik, want.LogLik, tolerance)
			near(t, "the parameter count", float64(got.Parameters), want.DF, 0)
			near(t, "the pair count", got.Observations, want.NObs, 0)
		})
	}
}
