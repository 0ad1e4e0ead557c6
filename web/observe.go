package web

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// observe logs and times requests by route, never by address: addresses are secrets.
func (s *Server) observe() echo.MiddlewareFunc {
	seconds := promauto.With(s.config.Metrics).NewHistogramVec(prometheus.HistogramOpts{
		Name: "ergmlab_http_seconds", Help: "Time to answer a request, or the lifetime of a socket.",
	}, []string{"route", "status"})
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			start := time.Now()
			if err := next(c); err != nil {
				c.Error(err)
			}
			took, status, level := time.Since(start), c.Response().Status, slog.LevelDebug
			if method := c.Request().Method; method != http.MethodGet && method != http.MethodHead {
				level = slog.LevelInfo
			}
			seconds.WithLabelValues(c.Path(), strconv.Itoa(status)).Observe(took.Seconds())
			s.config.Log.Log(c.Request().Context(), level, "request", "method", c.Request().Method, "route", c.Path(), "status", status, "took", took)
			return nil
		}
	}
}

func (s *Server) metrics() echo.HandlerFunc {
	serve := echo.WrapHandler(promhttp.HandlerFor(s.config.Metrics, promhttp.HandlerOpts{DisableCompression: true}))
	return func(c echo.Context) error {
		if err := requireStart(c); err != nil {
			return err
		}
		return serve(c)
	}
}
