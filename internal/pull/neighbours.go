package pull

var neighbourReads = []string{}

func (c *copier) copyNeighbours() {}
