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
	heading("Command, API, page and R package, in wall seconds", "Work", "Command", "API, request to result", "Then its page", "R package")
	start := time.Now()
	uploaded, err := upload(ctx, client, files[0], files[2])
	if err != nil {
		return err
	}
	row("upload, 10,000 nodes", "–", figure(time.Since(start).Seconds()), "–", "–")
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
		byPackage, err := b.timeByPackage(ctx, feature)
		if err != nil {
			return fmt.Errorf("%s: %w", feature.name, err)
		}
		row(feature.name, figure(byCommand), figure(byAPI), figure(page), byPackage)
	}
	return nil
}

// timeByPackage must be run from the repository's root.
func (b *bench) timeByPackage(ctx context.Context, f feature) (string, error) {
	if f.inR == "" {
		return "–", nil
	}
	net, err := b.network(ctx, f.request["network"].(string))
	if err != nil {
		return "", err
	}
	done, err := b.inR(ctx, fields{"task": "package", "library": filepath.Join(b.folder, "library"), "program": b.program, "network": forR(net), "code": f.inR})
	if err != nil {
		return "", err
	}
	return figure(done[0].Seconds), nil
}

func (b *bench) timeByCommand(ctx context.Context, body fields) (float64, error) {
	encoded, _ := json.Marshal(body) // plain values
	request, err := analysis.Decode(encoded)
	if err != nil {
		return 0, err
	}
	arguments, values := []string{request.Kind()}, analysis.Values(request)
	for _, field := range analysis.Fields(request) {
		for text := range strings.Lines(values.Get(field.Flag)) {
			if text = strings.TrimSuffix(text, "\n"); !field.Positional {
				text = "--" + field.Flag + "=" + text
			}
			arguments = append(arguments, text)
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
