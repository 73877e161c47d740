package skipped

func tested() { bad() }
