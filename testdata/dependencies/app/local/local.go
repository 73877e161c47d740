// Package local retries calls that are shown to stay on this machine, whatever their names.
package local

import (
	"time"

	"example.com/lib/address"
	"example.com/lib/bus"
	"example.com/lib/cloud"
)

func InANetworkedPackage(conn *bus.Conn, name string) {
	for {
		if _, err := conn.OpenTopic(name); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

func ThroughTwoPackages(name string) {
	for {
		if _, err := cloud.LookupTopic(name); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

func InAPackageThatOnlyParsesAddresses(set *address.Set) {
	for {
		if _, err := set.Get("listen"); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}
