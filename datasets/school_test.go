package datasets

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "write the school's files anew")

// The school is one draw from edges + nodematch("grade") + gwesp(0.5, fixed = TRUE), with
// no bound on degeneracy. Its sampler shares nothing with the engine's, so the files
// outlive changes to the engine, and a fit that recovers the coefficients checks both.
const (
	pupils, gradeSize, firstGrade = 120, 20, 7
	edgesCoefficient              = -5.0
	homophily, closure, decay     = 2.2, 0.8, 0.5
	schoolSweeps                  = 300
)

type friendships [pupils][pupils]bool

func grade(pupil int) int { return firstGrade + pupil/gradeSize }

func (f *friendships) shared(i, j int) (friends []int) {
	for v := range pupils {
		if f[i][v] && f[j][v] {
			friends = append(friends, v)
		}
	}
	return friends
}

// logOdds is that of a tie between i and j, who must not have one.
func (f *friendships) logOdds(i, j int) float64 {
	discount := func(i, j int) float64 { return math.Pow(1-math.Exp(-decay), float64(len(f.shared(i, j)))) }
	gwesp := math.Exp(decay) * (1 - discount(i, j))
	for _, v := range f.shared(i, j) {
		gwesp += discount(i, v) + discount(j, v)
	}
	if grade(i) == grade(j) {
		return edgesCoefficient + homophily + closure*gwesp
	}
	return edgesCoefficient + closure*gwesp
}

func simulateSchool() (nodes, edges string) {
	var f friendships
	random := rand.New(rand.NewPCG(1, 1))
	for range schoolSweeps {
		for i := range pupils {
			for j := range i {
				f[i][j], f[j][i] = false, false
				f[i][j] = random.Float64() < 1/(1+math.Exp(-f.logOdds(i, j)))
				f[j][i] = f[i][j]
			}
		}
	}
	nodes, edges = "id,grade\n", "from,to\n"
	for i := range pupils {
		nodes += fmt.Sprintf("%d,%d\n", i+1, grade(i))
		for j := i + 1; j < pupils; j++ {
			if f[i][j] {
				edges += fmt.Sprintf("%d,%d\n", i+1, j+1)
			}
		}
	}
	return nodes, edges
}

func TestTheSchoolIsWhatItsGeneratorMakes(t *testing.T) {
	nodes, edges := simulateSchool()
	for name, want := range map[string]string{"synthetic_school/nodes.csv": nodes, "synthetic_school/edges.csv": edges} {
		if *update {
			if err := os.WriteFile(name, []byte(want), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if got, err := files.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s is not what the generator makes (%v); -update writes it anew", name, err)
		}
	}
}
