package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"ergmlab/datasets"
	"ergmlab/internal/network"
)

const toolGroup = "Tools"

func datasetsCommand() command {
	return command{name: "datasets", help: "List the bundled networks.", group: toolGroup, flags: &struct{}{},
		run: func(_ context.Context, to console) error {
			table := tabwriter.NewWriter(to.out, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tNODES\tTIES\tKIND\tTITLE")
			for _, dataset := range datasets.All() {
				net, err := datasets.Load(dataset.Name)
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", dataset.Name, net.Size(), len(net.Ties), kindOfTies(net), dataset.Title)
			}
			return table.Flush()
		}}
}

func kindOfTies(net *network.Network) string {
	kind := "undirected"
	switch {
	case net.TwoMode():
		kind = "two-mode"
	case net.Directed:
		kind = "directed"
	}
	if net.Weighted() {
		kind += ", weighted"
	}
	return kind
}
