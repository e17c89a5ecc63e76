package pull

var wafReads = []string{}

func (c *copier) copyWAF() {}
