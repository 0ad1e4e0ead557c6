package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ergmlab/views"
)

func (s *Server) homePage(c echo.Context) error {
	return render(c, http.StatusOK, views.Home(nil))
}
