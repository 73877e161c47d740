package skipped

func bad() {}

func written() { bad() } // want `bad`
