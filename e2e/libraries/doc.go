// Package libraries tests the library table against the real modules. They are
// required by the fixture module in testdata, so that retrylint needs none of them.
//
// A line of a fixture that ends in "// want" and the names of rules must have
// just those findings, and any other line none. In testdata/fixes that holds
// after the fixes. To write their golden files:
//
//	go test -run Fixes -update
package libraries
