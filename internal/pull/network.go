package pull

var networkReads = []string{}

func (c *copier) copyNetworks() {}
