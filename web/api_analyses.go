package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/server/site"
)

// maxWait keeps a long poll within the patience of proxies.
const maxWait = 50 * time.Second

const shareField = "share"

type submittedBody struct {
	ID    string `json:"id"`
	URL   string `json:"url" help:"The result's page. For an upload, it opens for others only once it is shared."`
	Token string `json:"token,omitempty" help:"A new credential, if the request had none."`
}

type progressBody struct {
	State       site.State `json:"state" enum:"queued,running,done,failed,cancelled"`
	QueuePlace  int        `json:"queue_place,omitempty" help:"From 1, while queued."`
	Stage       string     `json:"stage,omitempty"`
	Fraction    float64    `json:"fraction" help:"The share of the work done, from 0 to 1."`
	SecondsLeft *float64   `json:"seconds_left"`
}

func progressBodyOf(progress site.Progress) progressBody {
	body := progressBody{State: progress.State, QueuePlace: progress.Place, Stage: progress.Stage, Fraction: progress.Fraction}
	if progress.State == site.Running && progress.SecondsLeft >= 0 {
		body.SecondsLeft = &progress.SecondsLeft
	}
	return body
}

type runSummary struct {
	ID      string     `json:"id"`
	Kind    string     `json:"kind"`
	Title   string     `json:"title"`
	Name    string     `json:"name,omitempty" help:"Your own name for it."`
	URL     string     `json:"url"`
	Created time.Time  `json:"created"`
	Share   site.Share `json:"share" enum:"private,estimates,everything" help:"What the link shows to others."`
}

type runBody struct {
	runSummary
	progressBody
	Shared    bool            `json:"shared,omitempty" help:"The analysis is of an upload, and its share is everything."`
	Withdrawn bool            `json:"withdrawn,omitempty" help:"You have cancelled, and it goes on because someone else, or another analysis, asked for it too."`
	Error     string          `json:"error,omitempty" help:"Why it failed."`
	Result    json.RawMessage `json:"result,omitempty" help:"What the command prints with --json."`
}

type listedRun struct {
	runSummary
	State        site.State      `json:"state"`
	Inconclusive bool            `json:"inconclusive,omitempty" help:"It is done, but claims no answer."`
	Headline     string          `json:"headline,omitempty" help:"Its verdict in words."`
	Brief        json.RawMessage `json:"brief,omitempty" help:"Its result without any list, such as a fit's verdict and AIC."`
	Request      json.RawMessage `json:"request,omitempty"`
}

type runsBody struct {
	Analyses []listedRun `json:"analyses"`
	Total    int         `json:"total" help:"How many pass the filter."`
}

type runsQuery struct {
	site.Filter
	Offset uint64 `json:"offset,omitempty" help:"Skip so many."`
	Limit  uint64 `json:"limit,omitempty" help:"List at most so many. Without it, all are listed."`
}

type sharingBody struct {
	Share  site.Share `json:"share,omitempty" enum:"private,estimates,everything" help:"What the link of an analysis of an upload shows to others. It is private until set."`
	Shared *bool      `json:"shared,omitempty" help:"In place of share: true is everything, and false is private."`
}

type waitQuery struct {
	Wait float64 `json:"wait" help:"Seconds to wait for the analysis to end before answering; at most 50 are granted."`
}

func (s *Server) summary(c echo.Context, run *site.Run) runSummary {
	return runSummary{run.ID, run.Kind, run.Title, run.Name, s.absoluteURL(c, "/a/"+run.ID), run.Created.UTC(), run.Share}
}

func (s *Server) apiSubmit(c echo.Context) error {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return badinput.Errorf("reading the request: %w", err)
	}
	body, share, err := takeShare(body)
	if err != nil {
		return err
	}
	request, err := analysis.Decode(body)
	if err != nil {
		return err
	}
	id, err := s.site.Submit(c.Request().Context(), viewerOf(c), request, share)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, submittedBody{id, s.absoluteURL(c, "/a/"+id), freshToken(c)})
}

// takeShare takes "share" out of a request, as it has no bearing on which run answers it.
func takeShare(body []byte) (rest []byte, share site.Share, err error) {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(body, &members) // Decode says what is wrong with a body.
	if members[shareField] == nil {
		return body, "", nil
	}
	if json.Unmarshal(members[shareField], &share) != nil {
		share = site.Share(members[shareField]) // The site names the levels.
	}
	delete(members, shareField)
	rest, err = json.Marshal(members)
	return rest, share, err
}

func (s *Server) apiRuns(c echo.Context) error {
	var query runsQuery
	if err := analysis.SetValues(&query, c.QueryParams()); err != nil {
		return err
	}
	results, err := s.site.Results(c.Request().Context(), viewerOf(c), query.Filter)
	if err != nil {
		return err
	}
	body := runsBody{Analyses: []listedRun{}, Total: len(results)}
	results = results[min(query.Offset, uint64(len(results))):]
	if query.Limit > 0 {
		results = results[:min(query.Limit, uint64(len(results)))]
	}
	for _, result := range results {
		outcome := result.Outcome
		listed := listedRun{runSummary: s.summary(c, result.Run), State: result.State, Inconclusive: outcome.Inconclusive, Headline: outcome.Headline, Brief: outcome.Result}
		if result.Request != nil {
			listed.Request = analysis.Canonical(result.Request)
		}
		body.Analyses = append(body.Analyses, listed)
	}
	return c.JSON(http.StatusOK, body)
}

func (s *Server) apiNameRun(c echo.Context) error {
	name, err := readName(c)
	if err == nil {
		err = s.site.NameResult(c.Request().Context(), viewerOf(c), c.Param("id"), name)
	}
	if err != nil {
		return err
	}
	return s.apiRun(c)
}

func (s *Server) apiDeleteRun(c echo.Context) error {
	return noContent(c, s.site.DeleteResults(c.Request().Context(), viewerOf(c), c.Param("id")))
}

func (s *Server) apiRun(c echo.Context) error {
	var query waitQuery
	if err := analysis.SetValues(&query, c.QueryParams()); err != nil {
		return err
	}
	if query.Wait > 0 {
		waiting, stop := context.WithTimeout(c.Request().Context(), time.Duration(min(query.Wait, maxWait.Seconds())*float64(time.Second)))
		defer stop()
		defer context.AfterFunc(s.open, stop)()
		if err := s.site.Follow(waiting, viewerOf(c), c.Param("id"), func(site.Progress) {}); err != nil && waiting.Err() == nil {
			return err
		}
	}
	run, err := s.site.Run(c.Request().Context(), viewerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	body := runBody{runSummary: s.summary(c, run), progressBody: progressBodyOf(run.Progress), Withdrawn: run.Withdrawn, Error: run.Failure}
	body.Shared = run.OfUpload && run.Share == site.Everything
	if run.Report != nil {
		body.Result = analysis.ResultJSON(run.Report)
	}
	return c.JSON(http.StatusOK, body)
}

func (s *Server) apiReport(c echo.Context) error {
	run, err := s.site.Run(c.Request().Context(), viewerOf(c), c.Param("id"))
	if err != nil {
		return err
	}
	if run.Report == nil {
		return echo.NewHTTPError(http.StatusConflict, fmt.Sprintf("there is no report, as the analysis's state is %q", run.State))
	}
	return c.JSON(http.StatusOK, run.Report)
}

func (s *Server) apiCancel(c echo.Context) error {
	if err := s.site.Cancel(c.Request().Context(), viewerOf(c), c.Param("id")); err != nil {
		return err
	}
	return s.apiRun(c)
}

func (s *Server) apiShare(c echo.Context) error {
	var body sharingBody
	if err := json.NewDecoder(c.Request().Body).Decode(&body); err != nil || (body.Shared == nil) == (body.Share == "") {
		return badinput.Errorf(`the body must be {"share": "private"}, {"share": "estimates"} or {"share": "everything"}`)
	}
	if body.Shared != nil {
		body.Share = map[bool]site.Share{false: site.Private, true: site.Everything}[*body.Shared]
	}
	if err := s.site.Share(c.Request().Context(), viewerOf(c), c.Param("id"), body.Share); err != nil {
		return err
	}
	return s.apiRun(c)
}
