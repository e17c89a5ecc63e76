package pull

var classicReads = []string{}

func (c *copier) copyClassic() {}
