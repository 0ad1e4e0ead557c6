package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"ergmlab/datasets"
	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/describe"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/netio"
	"ergmlab/internal/data/network"
	"ergmlab/internal/render/export"
	"ergmlab/internal/server/site"
	"ergmlab/views"
)

func (s *Server) networksPage(c echo.Context) error {
	var filter site.UploadFilter
	if err := analysis.SetValues(&filter, c.QueryParams()); err != nil {
		return err
	}
	uploads, err := s.site.FindUploads(c.Request().Context(), viewerOf(c), filter)
	if err != nil {
		return err
	}
	var bundled []views.Listed
	for _, dataset := range datasets.All() {
		if !filter.Keeps(0, dataset.Name, dataset.Title, dataset.Description) {
			continue
		}
		net, err := datasets.Load(dataset.Name)
		if err != nil {
			return err
		}
		bundled = append(bundled, views.Listed{Dataset: dataset, Nodes: net.Size(), Ties: len(net.Ties), Weighted: net.Weighted()})
	}
	return render(c, http.StatusOK, views.Networks(filter, uploads, bundled))
}

func (s *Server) networkPage(c echo.Context) (err error) {
	page := views.Network{Name: c.Param("name")}
	if page.Study, err = s.site.Study(c.Request().Context(), viewerOf(c), page.Name); err != nil {
		return err
	}
	dataset, bundled := datasets.Find(page.Name)
	if bundled {
		page.Title, page.Description, page.Citation = dataset.Title, dataset.Description, dataset.Citation+" "+dataset.Terms
	} else {
		upload, err := s.site.Upload(c.Request().Context(), viewerOf(c), page.Name)
		if err != nil {
			return err
		}
		page.Title, page.Uploaded = upload.Name, true
		if upload.Latest != upload.ID {
			page.Latest = upload.Latest
		}
		net, err := s.wholeNetwork(c, page.Name)
		if err != nil {
			return err
		}
		page.Contents = net.Contents()
		if net.List != nil {
			return listPage(c, page, net)
		}
	}
	page.Fit = fitForm(page.Name, cmp.Or(dataset.Formula, "edges"))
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

// wholeNetwork loads a network as it was uploaded, which may be as a list.
func (s *Server) wholeNetwork(c echo.Context, name string) (*network.Network, error) {
	source := analysis.Source{Network: name}
	net, err := s.site.Network(c.Request().Context(), viewerOf(c), source)
	if _, asked := errors.AsType[*netio.Question](err); asked {
		source.Several = true
		return s.site.Network(c.Request().Context(), viewerOf(c), source)
	}
	return net, err
}

func fitForm(name, formula string) views.Form {
	kind, _ := analysis.Lookup("fit") // describe imports it.
	return views.Form{Kind: kind, FixedNetwork: true, Values: url.Values{"network": {name}, "formula": {formula}}}
}

func listPage(c echo.Context, page views.Network, list *network.Network) error {
	page.List, page.Notes, page.Fit = views.ListBlocks(list), list.Notes, fitForm(page.Name, "N(~edges)")
	if list.Waves {
		page.Fit = fitForm(page.Name, "Form(~edges) + Persist(~edges)")
		page.Fit.Values.Set("series", "true")
	}
	return render(c, http.StatusOK, views.NetworkPage(page))
}

func (s *Server) description(c echo.Context, name string) (views.Run, error) {
	request := analysis.Complete(&describe.Request{Source: analysis.Source{Network: name}})
	id, err := s.site.Submit(c.Request().Context(), viewerOf(c), request, "")
	if err != nil {
		return views.Run{}, err
	}
	s.await(c, id, time.Second)
	return s.loadRun(c, id)
}

var networkWriters = map[string]func(io.Writer, *network.Network) error{
	"ties.csv": netio.WriteEdgeList, "nodes.csv": netio.WriteNodeTable,
	"network.graphml": netio.WriteGraphML, "network.net": netio.WritePajek,
}

func (s *Server) networkFile(c echo.Context) error {
	write, known := networkWriters[c.Param("file")]
	net, err := s.site.Network(c.Request().Context(), viewerOf(c), analysis.Source{Network: c.Param("name")})
	if !known || badinput.Is(err) {
		return site.ErrNotFound
	} else if err != nil {
		return err
	}
	return sendFile(c, export.File{Name: c.Param("file"), ContentType: echo.MIMEOctetStream, Write: func(w io.Writer) error { return write(w, net) }})
}

func (s *Server) workspaceFile(c echo.Context) error {
	ctx := c.Request().Context()
	input, options, err := s.site.Files(ctx, viewerOf(c), c.Param("name"))
	if err != nil {
		return err
	}
	return sendFile(c, export.File{Name: views.WorkspaceFile, ContentType: "application/zip", Write: func(w io.Writer) error {
		return netio.WriteBundle(ctx, w, input, options)
	}})
}

func (s *Server) nameNetwork(c echo.Context) error {
	if err := s.site.NameUpload(c.Request().Context(), viewerOf(c), c.Param("name"), c.FormValue("name")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, views.NetworkAddress(c.Param("name")))
}

func (s *Server) deleteNetwork(c echo.Context) error {
	if err := s.site.DeleteNetwork(c.Request().Context(), viewerOf(c), c.Param("name")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, string(views.NetworksSection))
}
