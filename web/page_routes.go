package web

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"ergmlab/internal/render/export"
	"ergmlab/internal/server/site"
	"ergmlab/static"
	"ergmlab/views"
)

// pageRoutes adds the HTML pages.
func (s *Server) pageRoutes(e *echo.Echo) {
	get := func(path string, handler echo.HandlerFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler)
	}
	get(static.Prefix+"*", echo.WrapHandler(http.HandlerFunc(static.Serve)))
	get("/", homePage)
	get("/terms", fixedPage(views.Terms()))
	get("/learn", fixedPage(views.Learn()))
	get("/learn/:lesson", s.lessonPage)
	get("/learn/:lesson/:exhibit", s.exhibitPart)
	e.POST("/learn/:lesson/:exhibit", s.computeExhibit)
	get("/learn/:lesson/:exhibit/view", s.exhibitView)

	get("/networks", s.networksPage)
	get("/n/:name", s.networkPage)
	get("/n/:name/"+views.WorkspaceFile, s.workspaceFile)
	get("/n/:name/:file", s.networkFile)
	e.POST("/n/:name/name", s.nameNetwork)
	e.POST("/n/:name/delete", s.deleteNetwork)
	get("/upload", s.uploadPage)
	e.POST("/upload", s.previewPage)
	e.POST("/upload/preview", s.previewPart)
	e.POST("/upload/preview/save", s.savePart)
	e.POST("/upload/save", s.saveUpload)

	get("/new", fixedPage(views.Analyses()))
	get("/new/:kind", s.formPage)
	e.POST("/new/:kind", s.submitForm)
	e.POST("/formula", s.observedPart)
	e.POST("/formula/questions", s.questionsPart)
	e.POST("/formula/builder", s.builderPart)
	e.POST("/start", s.startRequest, openStored)

	get("/results", s.resultsPage)
	e.POST("/results/fits", s.fitPickerPart)
	e.POST("/results/delete", s.deleteResults)
	e.POST("/results/:kind", s.startOnTicked)
	get(views.RecoveryAddress, s.recoveryPage)
	e.POST(views.RecoveryAddress, s.showRecoveryLink)
	e.POST(views.RecoveryAddress+"/revoke", s.revokeRecovery)
	e.POST(views.RecoveryAddress+"/release", s.releaseRecovered)
	get(views.RecoverAddress, fixedPage(views.RecoverPage(nil)))
	e.POST(views.RecoverAddress, s.recoverWork)

	e.POST("/a/:id/name", s.nameRun)
	e.POST("/a/:id/cancel", s.cancelRun)
	e.POST("/a/:id/share", s.shareRun)
	get("/a/:id/qr.png", s.qrCode)
	get("/a/:id/figure/:figure/qr.png", s.qrCode)
	for path, handler := range map[string]echo.HandlerFunc{
		"": s.runPage, "/view": s.viewPart, "/report.html": s.reportFile, "/files/:file": s.runFile,
		"/figure/:figure": s.figurePage, "/embed/:figure": s.embedPage, "/data/:figure": s.dataPage,
	} {
		get("/a/:id"+path, handler)
		get("/a/:id/as/:share"+path, previewing(handler))
	}
}

func fixedPage(page templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error { return render(c, http.StatusOK, page) }
}

// render sends nothing until the whole page is made, so that a fault gives an error page.
func render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// sendFile shows an image, and has the browser save anything else.
func sendFile(c echo.Context, file export.File) error {
	var content bytes.Buffer
	if err := file.Write(&content); err != nil {
		return err
	}
	disposition := "attachment"
	if file.ContentType == "image/png" {
		disposition = "inline"
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	return c.Blob(http.StatusOK, file.ContentType, content.Bytes())
}

// renderError answers a failed request for a page.
func (s *Server) renderError(c echo.Context, err error) error {
	if errors.Is(err, site.ErrClassCode) {
		return askClassCode(c)
	}
	status, message := explain(err)
	headline := "That did not work"
	switch {
	case status == http.StatusNotFound:
		headline, message = "Page not found", site.ErrNotFound.Error()
	case status >= http.StatusInternalServerError:
		headline = "Something went wrong here"
	}
	return render(c, status, views.Failure(headline, message))
}

func askClassCode(c echo.Context) error {
	next, fault := c.Request().URL.RequestURI(), (*views.Problem)(nil)
	switch {
	case c.Path() == "/join":
		next = c.FormValue("next")
		if c.FormValue("code") != "" {
			fault = views.NewProblem("", "That is not the code. Check it and try again.")
		}
	case strings.HasPrefix(c.Path(), "/upload"):
		next = "/upload"
	}
	return render(c, http.StatusForbidden, views.ClassCode(next, fault))
}
