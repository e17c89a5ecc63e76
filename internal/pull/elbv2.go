package pull

var elbv2Reads = []string{}

func (c *copier) copyELBv2() {}
