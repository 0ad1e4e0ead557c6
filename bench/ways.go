//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"ergmlab/internal/analysis"
	"ergmlab/internal/server/apiclient"
)

// large stands for an uploaded network of largeNodes nodes.
const (
	large, largeDirected = "large", "large directed"
	largeNodes           = 10_000
)

var (
	largeModel        = fields{"network": large, "formula": groupedFormula}
	largeCoefficients = []float64{-8.053, 2, 1.303}
)

var features = []struct {
	name    string
	request fields
}{
	{"describe, Florentine", fields{"kind": "describe", "network": "flomarriage"}},
	{"describe, 10,000 nodes", fields{"kind": "describe", "network": large}},
	{"fit, Florentine", fields{"kind": "fit", "network": "flomarriage", "formula": "edges + triangle", "k": 2}},
	{"fit, 10,000 nodes, exact", largeModel.with(fields{"kind": "fit", "formula": `edges + nodematch("group")`, "k": "none"})},
	{"fit, 10,000 nodes, pseudolikelihood", largeModel.with(fields{"kind": "fit", "method": "mple"})},
	{"simulate, Florentine", fields{"kind": "simulate", "network": "flomarriage", "formula": "edges + triangle", "coef": []float64{-1.7, 0.4}}},
	{"simulate, 10,000 nodes", largeModel.with(fields{"kind": "simulate", "coef": largeCoefficients})},
	{"gof, Karate", fields{"kind": "gof", "network": "zach", "formula": "edges" + closure}},
	{"gof, 10,000 nodes", largeModel.with(fields{"kind": "gof", "coef": largeCoefficients})},
	{"sweep, Florentine", fields{"kind": "sweep", "network": "flomarriage", "formula": "edges + triangle", "k": "2:4,10,none"}},
	{"weighted fit, Karate", fields{"kind": "fit", "network": "zach", "formula": counts + ` + transitiveweights("min", "max", "min")`, "base": "poisson(1)"}},
	{"support, n = 30", fields{"kind": "support", "n": 30, "k": 3}},
	{"geometry, n = 9", fields{"kind": "geometry", "n": 9, "k": 3, "formula": "edges + triangle"}},
	{"geometry, n = 18", fields{"kind": "geometry", "n": 18, "k": 3, "formula": "edges + triangle"}},
	{"limit", fields{"kind": "limit", "base": "uniform(0,1)", "formula": "hom_edge + hom_triangle", "coef": []float64{-1, 1.5}}},
	{"phase, 200 by 200", fields{"kind": "phase", "base": "bernoulli(0.5)", "formula": "hom_edge + hom_triangle"}},
}

// ways times each feature through the command, the API and the page.
func (b *bench) ways(ctx context.Context) error {
	net, err := b.network(ctx, large)
	if err != nil {
		return err
	}
	files, err := b.save(net)
	if err != nil {
		return err
	}
	client, stop, err := b.serve(ctx)
	if err != nil {
		return err
	}
	defer stop()
	heading("Command, API and page, in wall seconds", "Work", "Command", "API, request to result", "Then its page")
	start := time.Now()
	uploaded, err := upload(ctx, client, files[0], files[2])
	if err != nil {
		return err
	}
	row("upload, 10,000 nodes", "–", figure(time.Since(start).Seconds()), "–")
	for _, feature := range features {
		if !b.only.MatchString(feature.name) {
			continue
		}
		local, remote := feature.request, feature.request
		if local["network"] == large {
			local, remote = local.with(fields{"network": files[0], "nodes": files[2]}), remote.with(fields{"network": uploaded})
		}
		byCommand, err := b.timeByCommand(ctx, local)
		if err != nil {
			return err
		}
		byAPI, page, err := timeOnSite(ctx, client, remote)
		if err != nil {
			return fmt.Errorf("%s: %w", feature.name, err)
		}
		row(feature.name, figure(byCommand), figure(byAPI), figure(page))
	}
	return nil
}

func (b *bench) timeByCommand(ctx context.Context, body fields) (float64, error) {
	encoded, _ := json.Marshal(body) // plain values
	request, err := analysis.Decode(encoded)
	if err != nil {
		return 0, err
	}
	arguments := []string{request.Kind()}
	for flag, values := range analysis.Values(request) {
		if flag == "network" {
			arguments = append(arguments, values[0])
		} else {
			arguments = append(arguments, "--"+flag+"="+values[0])
		}
	}
	_, took, err := b.timeCommand(ctx, arguments...)
	return took.wall, err
}

func timeOnSite(ctx context.Context, client *apiclient.Client, body fields) (result, page float64, err error) {
	// A result on an upload has no page for a script until it is shared.
	encoded, _ := json.Marshal(body.with(fields{"share": "everything"})) // plain values
	start := time.Now()
	id, err := client.Submit(ctx, string(encoded))
	if err != nil {
		return 0, 0, err
	}
	if ended, err := client.Watch(ctx, id, func(a apiclient.Analysis) bool { return a.State == "done" }); err != nil || ended.State != "done" {
		return 0, 0, errors.Join(err, fmt.Errorf("the run is %s: %s", ended.State, ended.Error))
	}
	result, start = time.Since(start).Seconds(), time.Now()
	answer, err := client.Do(ctx, http.MethodGet, "/a/"+id, "", "")
	if err == nil && answer.Status != http.StatusOK {
		err = fmt.Errorf("its page has status %d", answer.Status)
	}
	return result, time.Since(start).Seconds(), err
}

// serve starts a site of our own on loopback.
func (b *bench) serve(ctx context.Context) (client *apiclient.Client, stop func(), err error) {
	server, err := b.command(ctx, "serve", "--addr", "127.0.0.1:0", "--data", filepath.Join(b.folder, "data"), "--database-url", "", "--log-level", "warn")
	if err != nil {
		return nil, nil, err
	}
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	greeting, err := bufio.NewReader(output).ReadString('\n')
	return apiclient.Script(regexp.MustCompile(`http://[\d.:]+`).FindString(greeting)), func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}, err
}

func upload(ctx context.Context, client *apiclient.Client, ties, nodes string) (id string, err error) {
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for field, path := range map[string]string{"file": ties, "nodes": nodes} {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		part, _ := form.CreateFormFile(field, filepath.Base(path)) // a strings.Builder never fails
		_, _ = part.Write(content)
	}
	_ = form.Close()
	answer, err := client.Do(ctx, http.MethodPost, "/api/v1/networks", form.FormDataContentType(), body.String())
	if err != nil {
		return "", err
	}
	var stored struct{ ID string }
	if json.Unmarshal([]byte(answer.Body), &stored) != nil || stored.ID == "" {
		return "", fmt.Errorf("the upload was refused: %s", answer.Body)
	}
	return stored.ID, nil
}
