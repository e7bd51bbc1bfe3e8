package manifest

func (d *Document) Rewrite(target *Node) ([]byte, error) { return d.Text, nil }
func (n *Node) AppendYAML(out []byte) []byte             { return out }
