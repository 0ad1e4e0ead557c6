package all

import (
	"context"
	"slices"
	"strings"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv/testrun"
)

// partsSpy notes the parts that a run asks for.
type partsSpy struct {
	analysis.Local
	asked []string
}

func (s *partsSpy) Parts(ctx context.Context, requests ...analysis.Request) ([]*report.Report, error) {
	for _, request := range requests {
		s.asked = append(s.asked, string(analysis.Canonical(analysis.Complete(request))))
	}
	return s.Local.Parts(ctx, requests...)
}

// A server finds a finished fit only if it is asked for in the very same words.
func TestFollowUpsAskForTheFitThatWasRun(t *testing.T) {
	const body = `{"kind":"fit","network":"flomarriage","formula":"edges + offset(triangle)","k":"observed","offset":[0.3],"start":["edges=-1.5"],"seed":0}`
	_, fitted := testrun.Result[struct{}](t, &analysis.Local{}, body)
	original, _ := analysis.Decode([]byte(body))
	reuses := map[string]bool{"gof": true, "tie": true, "sweep": true, "simulate": false}
	for _, block := range fitted.Blocks {
		for _, action := range block.Actions {
			request, err := analysis.Decode(action.Request)
			if err != nil {
				t.Fatalf("%s: %v", action.Label, err)
			}
			if want, followsUp := reuses[request.Kind()]; followsUp {
				spy := new(partsSpy)
				if _, err := request.Run(t.Context(), spy); err != nil || slices.Contains(spy.asked, string(analysis.Canonical(original))) != want {
					t.Errorf("%s asked for %v, with the error %v", action.Label, spy.asked, err)
				}
				delete(reuses, request.Kind())
			}
		}
	}
	if len(reuses) > 0 {
		t.Errorf("the fit does not offer %v", reuses)
	}
}

func TestAFitToTargetsIsNotTakenForOneToTheNetwork(t *testing.T) {
	_, done := testrun.Result[struct{}](t, &analysis.Local{},
		`{"kind":"gof","network":"flomarriage","formula":"edges","fit":"{\"formula\":\"edges\",\"target\":[60]}"}`)
	testrun.Mentions(t, done, "fitted to target statistics")
	request, err := analysis.Decode([]byte(`{"kind":"simulate","network":"flomarriage","formula":"edges + triangle","taper":0.5,
		"fit":"{\"formula\":\"edges + triangle\",\"taper\":0.5,\"target\":[40,15]}"}`))
	if err == nil {
		_, err = request.Run(t.Context(), &analysis.Local{})
	}
	if !badinput.Is(err) || !strings.Contains(err.Error(), "centred on target statistics") {
		t.Errorf("a taper about targets gives %v", err)
	}
}
