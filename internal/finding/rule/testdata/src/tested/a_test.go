package tested

func tested() { bad() } // want `bad`
