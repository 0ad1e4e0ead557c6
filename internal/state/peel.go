package state

// Within reports whether the undirected skeleton has degeneracy at most k, by peeling it.
func (g *Graph) Within(k int) bool {
	directed := g.Directed()
	neighbours := func(v int32, visit func(u int32)) {
		for _, link := range g.Out.lists[v] {
			visit(link.Node)
		}
		if directed {
			for _, link := range g.In.lists[v] {
				if !g.Has(v, link.Node) {
					visit(link.Node)
				}
			}
		}
	}
	degrees, peeled := make([]int32, g.Size()), make([]int32, 0, g.Size())
	for v := range int32(g.Size()) {
		if degrees[v] = int32(g.Out.Degree(v)); directed {
			degrees[v] = 0
			neighbours(v, func(int32) { degrees[v]++ })
		}
		if int(degrees[v]) <= k {
			peeled = append(peeled, v)
		}
	}
	for at := 0; at < len(peeled); at++ {
		neighbours(peeled[at], func(u int32) {
			if degrees[u]--; int(degrees[u]) == k {
				peeled = append(peeled, u)
			}
		})
	}
	return len(peeled) == g.Size()
}
