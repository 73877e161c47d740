package a

import (
	"math/rand/v2"
	"time"

	"example.com/lib/cloud"
)

func Create(client *cloud.Client, name string) (err error) {
	for range 3 {
		if err = client.CreateZone(name, cloud.NewUUID()); err == nil { // want `new clientToken.*\(keyinloop\)`
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

func CreateOnce(client *cloud.Client, name string) (err error) {
	token := cloud.NewUUID()
	for range 3 {
		if err = client.CreateZone(name, token); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

func Get(client *cloud.Client, name string) (err error) {
	for range 3 {
		if err = client.GetZone(name, cloud.NewUUID()); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
