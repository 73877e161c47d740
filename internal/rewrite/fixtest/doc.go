// Package fixtest tests the suggested fixes of all rules on the fixtures in testdata/fixes.
//
// Each folder there is named after a rule and holds one or more packages of the module
// example.com/fixes. It gets the files of a folder in _common too. The fixes of all rules
// are applied to it, and then:
//
//   - x.go must equal x.go.golden, or be unchanged if there is no such file;
//   - a finding of the folder's rule is left on the lines that end in "// no fix", and on no others;
//   - no function has gained a finding of any rule;
//   - the fixes do not overlap, and each alone leaves its file compiling and formatted;
//   - the fixtures' own tests pass, on the fixed code, in one process. They may import retrykit/retrytest.
//
// To work on some folders only, and to write their golden files:
//
//	go test ./internal/rewrite/fixtest -rules nokey,keyinloop -update
package fixtest
