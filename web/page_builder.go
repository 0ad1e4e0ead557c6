package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ergmlab/internal/data/formula/recipe"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/render/report"
	"ergmlab/views"
)

// builderPart answers the menus under the formula box with the term that they write, and its preview.
func (s *Server) builderPart(c echo.Context) error {
	d, err := s.draftOf(c)
	if d == nil {
		return err
	} else if err != nil {
		return render(c, http.StatusOK, views.Builder(nil, "", nil, problemOf("", err)))
	}
	answers := map[string][]string{}
	for name, values := range c.Request().Form {
		if menu, found := strings.CutPrefix(name, "menu-"); found {
			answers[menu] = values
		}
	}
	menus, binary := recipe.Compose(d.net, answers)
	d.Formula = catalog.KindOf(d.Base).Spell(binary)
	if binary == "" || !viewerOf(c).MayStart {
		return render(c, http.StatusOK, views.Builder(menus, d.Formula, nil, nil))
	}
	var examples *report.Table
	statistics, err := s.observed(c.Request().Context(), d, func() { examples = exampleTies(d.net, binary) })
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return render(c, http.StatusOK, views.Builder(menus, d.Formula, nil, problemOf("", err)))
	}
	preview := slices.DeleteFunc([]*report.Table{statistics, examples}, func(table *report.Table) bool { return table == nil })
	return render(c, http.StatusOK, views.Builder(menus, d.Formula, preview, nil))
}

// exampleTies lists the first ties to which a term of one statistic gives a value other than 0, if there are any.
func exampleTies(net *network.Network, text string) *report.Table {
	const shown = 4
	terms, err := term.Bind(net, text)
	if err != nil || len(terms[0].Names) != 1 || terms[0].Value == nil {
		return nil
	}
	table, value := &report.Table{Columns: []string{"For example, from", "To", "Value"}}, []float64{0}
	for _, tie := range net.Ties {
		if terms[0].Value(tie.From, tie.To, value); value[0] != 0 {
			table.Rows = append(table.Rows, []report.Cell{report.Text(net.Label(int(tie.From))), report.Text(net.Label(int(tie.To))), report.Brief(value[0])})
		}
		if len(table.Rows) == shown {
			break
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return table
}
