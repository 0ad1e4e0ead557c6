package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"ergmlab/datasets"
	"ergmlab/internal/analysis"
	"ergmlab/internal/site"
	"ergmlab/views"
)

// The kinds of analysis that pages start by name.
const describeKind, fitKind = "describe", "fit"

func (s *Server) networksPage(c echo.Context) error {
	uploads, err := s.site.Uploads(c.Request().Context(), viewerOf(c))
	if err != nil {
		return err
	}
	var bundled []views.Listed
	for _, dataset := range datasets.All() {
		net, err := datasets.Load(dataset.Name)
		if err != nil {
			return err
		}
		bundled = append(bundled, views.Listed{Dataset: dataset, Nodes: net.Size(), Ties: len(net.Ties), Weighted: net.Weighted()})
	}
	return render(c, http.StatusOK, views.Networks(uploads, bundled))
}

func (s *Server) networkPage(c echo.Context) error {
	page := views.Network{Name: c.Param("name")}
	dataset, bundled := datasets.Find(page.Name)
	if bundled {
		page.Title, page.Description, page.Citation = dataset.Title, dataset.Description, dataset.Citation+" "+dataset.Terms
	} else {
		upload, err := s.site.Upload(c.Request().Context(), viewerOf(c), page.Name)
		if err != nil {
			return err
		}
		page.Title, page.Uploaded = upload.Name, true
	}
	if fit, err := analysis.Lookup(fitKind); err == nil {
		values := url.Values{"network": {page.Name}, "formula": {cmp.Or(dataset.Formula, "edges")}}
		page.Fit = &views.Form{Kind: fit, Values: values, FixedNetwork: true}
	}
	switch run, err := s.description(c, page.Name); {
	case errors.Is(err, site.ErrClassCode):
		return err
	case err != nil:
		page.Problem = problemOf("The network cannot be described just now", err)
	default:
		page.Run = &run
	}
	return render(c, http.StatusOK, views.NetworkPage(page))
}

func (s *Server) description(c echo.Context, name string) (views.Run, error) {
	kind, err := analysis.Lookup(describeKind)
	if err != nil {
		return views.Run{}, err
	}
	request, err := kind.FromValues(url.Values{"network": {name}})
	if err != nil {
		return views.Run{}, err
	}
	id, err := s.site.Submit(c.Request().Context(), viewerOf(c), request)
	if err != nil {
		return views.Run{}, err
	}
	s.await(c, id, time.Second)
	return s.loadRun(c, id)
}

func (s *Server) networkFile(c echo.Context) error {
	return site.ErrNotFound
}

func (s *Server) deleteNetwork(c echo.Context) error {
	if err := s.site.DeleteNetwork(c.Request().Context(), viewerOf(c), c.Param("name")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, string(views.NetworksSection))
}
