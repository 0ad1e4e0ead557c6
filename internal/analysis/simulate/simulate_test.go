package simulate

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/data/network"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv/testrun"
)

type result struct {
	heading
	Statistics [][]float64 `json:"statistics"`
}

func (r result) mean(statistic int) (mean float64) {
	for _, row := range r.Statistics {
		mean += row[statistic] / float64(len(r.Statistics))
	}
	return mean
}

func onEmpty(n int) *analysis.Local {
	return &analysis.Local{Networks: map[string]*network.Network{"empty": network.Empty(n)}}
}

func TestMeansMatchEnumeration(t *testing.T) {
	const n, edge, triangle, samples = 6, -0.4, 0.7, 20_000
	var total, edges, triangles float64
	for set := range 1 << 15 {
		var ties []network.Tie
		for bit, j := 0, int32(0); j < n; j++ {
			for i := range j {
				if set>>bit&1 == 1 {
					ties = append(ties, network.Tie{From: i, To: j})
				}
				bit++
			}
		}
		if graph := network.NewSkeleton(n, ties); graph.Degeneracy() <= 2 {
			e, t := float64(len(ties)), float64(graph.Triangles())
			weight := math.Exp(edge*e + triangle*t)
			total, edges, triangles = total+weight, edges+weight*e, triangles+weight*t
		}
	}
	got, _ := testrun.Result[result](t, onEmpty(n), fmt.Sprintf(
		`{"kind":"simulate","network":"empty","formula":"edges + triangle","k":2,"coef":[%g,%g],"samples":%d}`, edge, triangle, samples))
	// Both standard deviations are under 1.6, so this is four standard errors.
	if math.Abs(got.mean(0)-edges/total) > 0.045 || math.Abs(got.mean(1)-triangles/total) > 0.045 || !got.Settled || len(got.Statistics) != samples {
		t.Errorf("means %g and %g, want %g and %g", got.mean(0), got.mean(1), edges/total, triangles/total)
	}
}

func TestBurnInReachesADistributionFarFromTheStart(t *testing.T) {
	const pairs, p = 2000 * 1999 / 2, 0.01
	for _, interval := range []int{0, 1} {
		got, _ := testrun.Result[result](t, onEmpty(2000), fmt.Sprintf(
			`{"kind":"simulate","network":"empty","formula":"edges","k":"none","coef":[%g],"samples":1,"interval":%d}`, math.Log(p/(1-p)), interval))
		if math.Abs(got.mean(0)-pairs*p) > 4*math.Sqrt(pairs*p) || !got.Settled {
			t.Errorf("interval %d: the first draw has %g ties, want about %g", interval, got.mean(0), pairs*p)
		}
	}
}

func TestAShortIntervalStillStartsFromTheDistribution(t *testing.T) {
	const seeds, model = 60, `{"kind":"simulate","network":"zach","formula":"edges + gwesp(0.25, fixed=TRUE)","k":"none","coef":[-4.2,1.6],`
	long, _ := testrun.Result[result](t, &analysis.Local{}, model+`"samples":1000}`)
	var variance, firsts float64
	for _, row := range long.Statistics {
		variance += math.Pow(row[0]-long.mean(0), 2) / 1000
	}
	for seed := range seeds {
		got, _ := testrun.Result[result](t, &analysis.Local{}, fmt.Sprintf(`%s"samples":1,"interval":1,"seed":%d}`, model, seed))
		if firsts += got.mean(0) / seeds; !got.Settled {
			t.Errorf("seed %d raised a false alarm", seed)
		}
	}
	if math.Abs(firsts-long.mean(0)) > 4*math.Sqrt(variance/seeds) {
		t.Errorf("first draws have %g ties on average, and the distribution %g", firsts, long.mean(0))
	}
}

func download(t *testing.T, done *report.Report, name string) [][]string {
	t.Helper()
	for _, block := range done.Blocks {
		for _, file := range block.Downloads {
			if rows, err := csv.NewReader(bytes.NewReader(file.Content)).ReadAll(); file.Name == name && err == nil {
				return rows[1:]
			}
		}
	}
	t.Fatalf("no readable %s", name)
	return nil
}

func TestThreadsChangeNothingAndFilesAgree(t *testing.T) {
	const body = `{"kind":"simulate","network":"flomarriage","formula":"edges + gwesp(0.5, fixed=TRUE)","coef":[-1.7,0.1],"samples":53,"chains":3,"interval":7}`
	got, done := testrun.Result[result](t, &analysis.Local{MaxThreads: 1}, body)
	if _, other := testrun.Result[result](t, &analysis.Local{MaxThreads: 3}, body); !reflect.DeepEqual(done, other) {
		t.Error("the thread count changed the report")
	}
	rows := download(t, done, "simulated-statistics.csv")
	if len(rows) != 53 || len(got.Statistics) != 53 || got.Interval != 7 || rows[52][1] != fmt.Sprint(got.Statistics[52][1]) {
		t.Fatalf("%d rows in the file and %d in the result, every %d steps", len(rows), len(got.Statistics), got.Interval)
	}
	ties := map[int]float64{}
	for _, row := range download(t, done, "simulated-networks.csv") {
		draw, _ := strconv.Atoi(row[2])
		ties[draw]++
	}
	for draw, count := range ties {
		if len(ties) != keptNetworks || count != got.Statistics[draw-1][0] {
			t.Errorf("draw %d has %g ties in the file and %g in the result", draw, count, got.Statistics[draw-1][0])
		}
	}
}

func TestSeparateModesAndFullGraphsAreNamed(t *testing.T) {
	// Here the empty graph and the complete one both hold a chain for ever.
	got, done := testrun.Result[result](t, &analysis.Local{}, `{"kind":"simulate","network":"kapferer","formula":"edges + triangle","k":"none","coef":[-6,1],"interval":100}`)
	if testrun.Mentions(t, done, "did not settle together"); got.Settled {
		t.Error("chains that stay apart are called settled")
	}
	// No start is dense enough to tip this one, but the complete graph has log weight 124,800.
	got, done = testrun.Result[result](t, onEmpty(200), `{"kind":"simulate","network":"empty","formula":"edges + triangle","k":"none","coef":[-5,0.1708]}`)
	if testrun.Mentions(t, done, "tiny part of the distribution"); got.Settled {
		t.Error("a negligible mode is called settled")
	}
	_, done = testrun.Result[result](t, &analysis.Local{}, `{"kind":"simulate","network":"flomarriage","formula":"edges + triangle","k":"none","coef":[-1,2]}`)
	testrun.Mentions(t, done, "fills the graph")
	got, done = testrun.Result[result](t, onEmpty(1500), `{"kind":"simulate","network":"empty","formula":"edges","k":"none","coef":[9]}`)
	if testrun.Mentions(t, done, "ran away"); !done.Inconclusive || len(got.Statistics) > 0 {
		t.Error("a chain that was stopped still gave draws")
	}
}

func TestCancelStopsALongInterval(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request, _ := analysis.Decode([]byte(`{"kind":"simulate","network":"flomarriage","formula":"edges","coef":[-1],"interval":1000000000}`))
	if _, err := request.Run(ctx, &analysis.Local{OnProgress: func(report.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadInput(t *testing.T) {
	for fields, cause := range map[string]string{
		`"coef":[1]`: "2 coefficients", `"coef":[1,1e300]`: "at most", `"coef":[1,1],"samples":0`: "samples", `"coef":[1,1],"samples":1000000000`: "samples",
		`"coef":[1,1],"chains":-1`: "chains", `"coef":[1,1],"interval":-5`: "interval", `"coef":[1,1],"k":1`: "degeneracy",
	} {
		testrun.Refused(t, &analysis.Local{}, `{"kind":"simulate","network":"flomarriage","formula":"edges + triangle",`+fields+`}`, cause)
	}
}

// The karate club's degeneracy is 4, and the Florentine marriages' is 2.
func TestBoundsThatDifferAreListedAndInherited(t *testing.T) {
	result, _ := testrun.Result[heading](t, &analysis.Local{},
		`{"kind":"simulate","networks":["flomarriage","zach"],"formula":"edges","k":"observed","method":"mple","samples":4}`)
	if *result.K != "4" || !slices.Equal(result.EachK, []int{2, 4}) {
		t.Errorf("k is %s, and each network's is %v", *result.K, result.EachK)
	}
}
