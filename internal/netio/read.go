package netio

import (
	"bytes"
	"context"
	"encoding/csv"
	"maps"
	"math"
	"slices"
	"strconv"

	"ergmlab/internal/badinput"
	"ergmlab/internal/network"
)

// Read builds the network that the files describe: so far, a CSV edge list with a
// header and an optional node table.
func Read(_ context.Context, in Input, options Options) (*Reading, error) {
	rows, err := readCSV(in.Ties)
	if err != nil {
		return nil, err
	}
	if len(rows[0]) < 2 {
		return nil, badinput.Errorf("%s: an edge list needs two columns", in.Ties.Name)
	}
	net, index := &network.Network{Name: in.Ties.Name, Directed: options.Directed}, map[string]int32{}
	node := func(id string) int32 {
		if _, ok := index[id]; !ok {
			index[id], net.IDs = int32(len(net.IDs)), append(net.IDs, id)
		}
		return index[id]
	}
	if in.Nodes != nil {
		table, err := readCSV(*in.Nodes)
		if err != nil {
			return nil, err
		}
		for _, row := range table[1:] {
			node(row[0])
		}
		for c, name := range table[0][1:] {
			net.Attributes = append(net.Attributes, attribute(name, table[1:], c+1))
		}
	}
	weights := map[network.Tie]float64{}
	for _, row := range rows[1:] {
		tie, weight := network.Tie{From: node(row[0]), To: node(row[1])}, 1.0
		if !net.Directed && tie.From > tie.To {
			tie.From, tie.To = tie.To, tie.From
		}
		if len(row) > 2 && rows[0][2] == "weight" && !options.Unweighted {
			if weight, err = strconv.ParseFloat(row[2], 64); err != nil {
				return nil, badinput.Errorf("%s: %w", in.Ties.Name, err)
			}
		}
		if tie.From != tie.To && weight != 0 {
			weights[tie] = max(weights[tie], weight)
		}
	}
	net.Ties = slices.SortedFunc(maps.Keys(weights), network.Tie.Compare)
	if slices.ContainsFunc(net.Ties, func(t network.Tie) bool { return weights[t] != 1 }) {
		for _, tie := range net.Ties {
			net.Weights = append(net.Weights, weights[tie])
		}
	}
	return &Reading{Network: net, Format: "edge list", Counts: Counts{Listed: len(rows) - 1}}, nil
}

func readCSV(file File) ([][]string, error) {
	rows, err := csv.NewReader(bytes.NewReader(file.Content)).ReadAll()
	if err != nil {
		return nil, badinput.Errorf("%s: %w", file.Name, err)
	}
	if len(rows) == 0 {
		return nil, badinput.Errorf("%s is empty", file.Name)
	}
	return rows, nil
}

func attribute(name string, rows [][]string, column int) network.Attribute {
	a := network.Attribute{Name: name, Kind: network.Numeric}
	for _, row := range rows {
		text := row[column]
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case text == "" || text == "NA":
			text, number = "", math.NaN()
		case text == "TRUE":
			a.Kind, number = network.Logical, 1
		case text == "FALSE":
			a.Kind = network.Logical
		case err != nil:
			a.Kind = network.Textual
		}
		a.Texts, a.Numbers = append(a.Texts, text), append(a.Numbers, number)
	}
	if a.Kind == network.Textual {
		a.Numbers = nil
	} else {
		a.Texts = nil
	}
	return a
}
