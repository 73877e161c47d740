package ignored

func bad(...func()) bool { return true }

func lines() {
	bad() //retrylint:ignore nobad on its line
	bad() // want `bad\\ncall`

	//retrylint:ignore other,nobad above its line
	// The reason goes on here.
	bad()
	bad() // want `bad`

	bad() /* want `bad` */ //retrylint:ignore other another rule
	bad() /* want `bad` */ //retrylint:ignore nobad
	bad() /* want `bad` */ // retrylint:ignore nobad not a directive
}

func statements() {
	//retrylint:ignore nobad above a loop
	for {
		if bad() {
			break
		}
	}
	for bad() { //retrylint:ignore nobad on a loop's first line
		bad()
	}
	bad(
		nil,
	) //retrylint:ignore nobad on a call's last line
	bad(nil,
		func() {}) //retrylint:ignore nobad after its last argument
	if bad() { // want `bad`
		bad() // want `bad`
	} else { //retrylint:ignore nobad one branch
		bad()
	}
	bad() // want `bad`
}

// function is covered as a whole.
//
//retrylint:ignore nobad in a doc comment
func function() {
	bad()
	bad(func() { bad() })
}

func unused() {
	_ = 0 //retrylint:ignore nobad nothing here // want `names nobad, which finds nothing here`
	bad() // want `bad`
	//retrylint:ignore nobad the end of a block // want `finds nothing here`
}

func after() { bad() } // want `bad`
