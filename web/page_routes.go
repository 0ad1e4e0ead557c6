package web

import "github.com/labstack/echo/v4"

// pageRoutes adds the HTML pages.
func (s *Server) pageRoutes(*echo.Echo) {}

// renderError answers a failed request for a page. For site.ErrClassCode, the page is a
// form that posts "code" and "next" to /join.
func (s *Server) renderError(c echo.Context, err error) error {
	return c.String(explain(err))
}
